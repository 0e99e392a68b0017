import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { RunHead, RunView } from '../../server/routes/live-messages.ts';
import { page } from '../live/state.ts';
import { useView } from '../live/use-view.ts';
import { Actions, stopOffer } from '../ui/actions.tsx';
import { Elapsed } from '../ui/elapsed.tsx';
import { whole } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { keepLayers, openLayer } from '../ui/layers.ts';
import { LOOKS, SubagentRow } from '../ui/row.tsx';
import { ControlUiLink, Sheet } from '../ui/sheet.tsx';
import { MessageBox } from './message-box.tsx';
import { Scroller } from './scroller.tsx';
import { drawStep } from './steps.tsx';
import { Task } from './task.tsx';

function join(before: RunView | undefined, change: RunView): RunView {
  return { ...change, steps: [...(before?.steps.slice(0, change.from) ?? []), ...change.steps] };
}

function Head({ chatId, head }: { chatId: string; head: RunHead }): VNode {
  const { key, name, state, model, parent, task } = head;
  const running = state === 'running';
  const toOrigin = (): void => (parent ? openLayer({ kind: 'subagent', ...parent }) : keepLayers(0));
  return (
    <div class="head">
      <div class="facts">
        <Icon name={LOOKS[state].icon} />
        <span>
          {LOOKS[state].status} <Elapsed {...head} running={running} />
        </span>
        <Actions subject={name} offers={running ? [stopOffer({ name: 'stop-subagent', chatId, key })] : []} />
      </div>
      <p class="muted">
        {model && <bdi>{model} · </bdi>}
        from{' '}
        <button type="button" class="text-link" onClick={toOrigin}>
          <bdi>{parent?.name ?? 'this chat'}</bdi>
        </button>
      </p>
      {task && <Task task={task} />}
    </div>
  );
}

function noteOn({ head, steps }: RunView): string | undefined {
  if (head.removed) return 'Its run was removed with its session.';
  if (head.storesAtEnd && head.state === 'running') return 'This runtime stores its steps only when the run ends.';
  if (head.storesAtEnd && head.state === 'stopped')
    return 'It was stopped, so this runtime kept none of its tool calls.';
  return steps.length === 0 && head.state !== 'running' ? 'It left no steps.' : undefined;
}

function Run({ run, onEarlier }: { run: RunView; onEarlier(): void }): VNode {
  const { head, steps } = run;
  const note = noteOn(run);
  const taken = steps.filter((step) => step.kind === 'tool').length;
  // Which step it is on is not known while earlier ones are left out.
  const position = taken > 0 && head.leftOut === 0 ? ` (step ${whole(taken)})` : '';
  return (
    <>
      {head.leftOut > 0 && (
        <p class="earlier muted">
          {whole(head.leftOut)} earlier messages and results are left out.
          <button type="button" class="pill" onClick={onEarlier}>
            Show earlier steps
          </button>
        </p>
      )}
      <ol>{steps.map(drawStep)}</ol>
      {head.error && steps.at(-1)?.kind !== 'error' && <p class="step-error">{head.error}</p>}
      {head.state === 'running' && (
        <p class="working muted">
          <Icon name="running" />
          Working…{position}
        </p>
      )}
      {note && <p class="muted">{note}</p>}
      {head.children.length > 0 && (
        <ul class="children" aria-label="Its sub-agents">
          {head.children.map((child) => (
            <SubagentRow key={child.key} subagent={child} />
          ))}
        </ul>
      )}
    </>
  );
}

type Props = { chatId: string; sessionKey: string; name: string; depth: number };

export function SubagentDrawer({ chatId, sessionKey: key, name, depth }: Props): VNode {
  const [earlier, setEarlier] = useState(0);
  const watched = useView({ name: 'run', chatId, key, earlier }, join);
  // The newest steps stay on screen while the earlier ones are read.
  const last = useRef<RunView | undefined>(undefined);
  if (watched.view || watched.refusal) last.current = watched.view;
  const run = last.current;
  const head = run?.head;
  return (
    <Sheet title={head?.name ?? name} depth={depth} tools={<ControlUiLink url={head?.controlUiUrl} />} wide>
      {head && <Head chatId={chatId} head={head} />}
      <Scroller beginning={head?.leftOut} watched={watched}>
        {run && <Run run={run} onEarlier={() => watched.loading || setEarlier(earlier + 1)} />}
      </Scroller>
      {head && !head.removed && page.value?.owner && (
        <MessageBox chatId={chatId} sessionKey={key} running={head.state === 'running'} />
      )}
    </Sheet>
  );
}
