import type { ComponentChildren, VNode } from 'preact';
import type { AgentView, SubagentState, SubagentView } from '../../server/routes/live-messages.ts';
import { Elapsed } from './elapsed.tsx';
import { Icon, type IconName } from './icon.tsx';
import { openLayer } from './layers.ts';
import { withoutMarkup } from './without-markup.ts';

export type Look = { icon: IconName; status: string };

export const LOOKS: Record<SubagentState, Look> = {
  running: { icon: 'running', status: 'Running' },
  done: { icon: 'done', status: 'Done' },
  failed: { icon: 'failed', status: 'Failed' },
  stopped: { icon: 'stopped', status: 'Stopped' },
  ended: { icon: 'stopped', status: 'Ended' },
};

export function agentLook({ state, running }: AgentView): Look {
  switch (state) {
    case 'background':
      return running
        ? { icon: 'running', status: 'In the background' }
        : { icon: 'done', status: 'Ran in the background' };
    case 'returned':
      return { icon: 'done', status: 'Returned' };
    case 'cut-off':
      return { icon: 'stopped', status: 'Cut off' };
    default:
      return LOOKS[state];
  }
}

type Props = Look & {
  name: string;
  time?: ComponentChildren;
  /** Up to two lines under the name. */
  detail?: string | undefined;
  hint?: string;
  expanded?: boolean;
  onPress?(): void;
  children?: ComponentChildren;
};

export function Row({ icon, status, name, time, detail, hint, expanded, onPress, children }: Props): VNode {
  const content = (
    <>
      <Icon name={icon} />
      <bdi class="name">{name}</bdi>
      <span class="state">
        {status} {time}
      </span>
      {detail && (
        <span class={icon === 'failed' ? 'detail problem' : 'detail'} dir="auto">
          {detail}
        </span>
      )}
    </>
  );
  return (
    <li>
      {onPress ? (
        <button type="button" class="row" title={hint} aria-expanded={expanded} onClick={onPress}>
          {content}
        </button>
      ) : (
        <div class="row">{content}</div>
      )}
      {children}
    </li>
  );
}

export function SubagentRow({ subagent }: { subagent: SubagentView }): VNode {
  const { key, name, state, error, latest } = subagent;
  return (
    <Row
      {...LOOKS[state]}
      name={name}
      time={<Elapsed {...subagent} running={state === 'running'} />}
      detail={error ?? (latest && withoutMarkup(latest))}
      onPress={() => openLayer({ kind: 'subagent', key, name })}
    />
  );
}

export function AgentRow({ agent }: { agent: AgentView }): VNode {
  const { id: callId, name } = agent;
  return <Row {...agentLook(agent)} name={name} onPress={() => openLayer({ kind: 'agent', callId, name })} />;
}
