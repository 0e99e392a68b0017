import type { VNode } from 'preact';
import type { Action, ContextView } from '../../server/routes/live-messages.ts';
import { chat } from '../live/state.ts';
import { useView } from '../live/use-view.ts';
import { Actions, type Offer, Problem } from '../ui/actions.tsx';
import { percent, whole } from '../ui/format.ts';
import { Meter, shareUsed } from '../ui/meter.tsx';
import { compaction } from './compaction.ts';
import { Permissions } from './permissions.tsx';
import { Section, type SectionProps } from './section.tsx';

function Goal({ chatId, goal }: { chatId: string; goal: NonNullable<ContextView['goal']> }): VNode {
  const { id: goalId = '', objective, status, tokensUsed, tokenBudget } = goal;
  const to = (change: 'pause' | 'resume' | 'clear'): Action => ({ name: 'change-goal', chatId, goalId, change });
  const offers: Offer[] = [{ label: 'Clear', action: to('clear'), question: 'Clear this goal for good?' }];
  if (status === 'active') offers.unshift({ label: 'Pause', action: to('pause') });
  if (status === 'paused') offers.unshift({ label: 'Resume', action: to('resume') });
  const spent = [tokensUsed, tokenBudget].flatMap((tokens) => (tokens === undefined ? [] : whole(tokens))).join(' of ');
  return (
    <div class="goal">
      <p class="line muted">
        <span>Goal, {status.replaceAll('_', ' ')}</span>
        {spent && <bdi>{spent} tokens</bdi>}
      </p>
      <p dir="auto">{objective}</p>
      <Actions subject="the goal" offers={goalId ? offers : []} />
    </div>
  );
}

function Numbers({ context }: { context: ContextView }): VNode {
  const { used, window, model } = context;
  const share = shareUsed(context);
  const outOf = window ? ` of ${whole(window)}` : '';
  return (
    <>
      <p class="line">
        <bdi>{used === undefined ? 'Counted after the next reply' : `${whole(used)}${outOf} tokens`}</bdi>
        {share !== undefined && <b>{percent(share)}</b>}
      </p>
      {share !== undefined && <Meter label="Context used" share={share} />}
      <p class="muted">{model}</p>
    </>
  );
}

export function ContextSection({ chatId }: SectionProps): VNode {
  const watched = useView(chatId ? { name: 'context', chatId } : undefined);
  // What the Claw button shows is newer than what this section showed last time.
  const context = watched.loading || !watched.view ? (chat.value?.context ?? watched.view) : watched.view;
  const { running, problem } = compaction.value ?? {};
  return (
    <Section
      title="Context"
      watched={watched}
      empty="This chat has no OpenClaw session yet. Your first message starts one. A temporary chat has no status."
    >
      {chatId && context && (
        <>
          <Numbers context={context} />
          <p class="muted" role="status">
            {running && 'Compacting…'}
            {running === false && !problem && 'Compacted. The next reply brings the number up to date.'}
          </p>
          <Problem text={problem} />
          {context.goal && <Goal chatId={chatId} goal={context.goal} />}
          <Permissions chatId={chatId} mode={context.permissionMode} />
        </>
      )}
    </Section>
  );
}
