import type { VNode } from 'preact';
import { useView } from '../live/use-view.ts';
import { Icon } from '../ui/icon.tsx';
import type { Layer } from '../ui/layers.ts';
import { agentLook } from '../ui/row.tsx';
import { Sheet } from '../ui/sheet.tsx';
import { Markdown } from './markdown.tsx';
import { Scroller } from './scroller.tsx';
import { SubagentDrawer } from './subagent.tsx';

export { default as css } from './drawer.css?inline';

type Place = { chatId: string; depth: number };

function AgentDrawer({ chatId, depth, callId, name }: Place & { callId: string; name: string }): VNode {
  const watched = useView({ name: 'agent', chatId, callId });
  const agent = watched.view;
  return (
    <Sheet title={name} depth={depth} wide>
      {agent && (
        <p class="head facts">
          <Icon name={agentLook(agent).icon} />
          {agentLook(agent).status}
        </p>
      )}
      <Scroller beginning={callId} watched={watched}>
        {agent && (
          <ol>
            <li class="step-prompt">
              <p dir="auto">{agent.task}</p>
            </li>
            <li>{agent.result && <Markdown text={agent.result} />}</li>
          </ol>
        )}
      </Scroller>
    </Sheet>
  );
}

export function Drawer({ layer, ...place }: Place & { layer: Exclude<Layer, { kind: 'status' }> }): VNode {
  if (layer.kind === 'agent') return <AgentDrawer {...place} callId={layer.callId} name={layer.name} />;
  return <SubagentDrawer {...place} sessionKey={layer.key} name={layer.name} />;
}
