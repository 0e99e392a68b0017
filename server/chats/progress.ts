import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { reasonOf } from '../log.ts';
import { filesOf, type PageEvent, pageEvents, type Trimmings } from '../openwebui/messages.ts';
import { backgroundAgentsLine } from '../reply/agents.ts';
import type { Reply } from '../reply/reply.ts';
import type { ChatContext } from './context.ts';
import { readUsage } from './extras/usage-rows.ts';
import { watchTools } from './extras/watch-tools.ts';
import type { LiveReply } from './live-reply.ts';

/** The usage rows show together if the Gateway answers this fast. If not, the context shows alone first. */
const QUICK_READ_MS = 200;
/** Rate limits come from the provider. Any later than this are left out, so that the message gets saved. */
const SLOW_READ_MS = 2000;

type Shown = { status: string; plan: Reply['plan']; embeds: Reply['embeds'] };

/** Gives a function that says what tabs are to show now. It is called for each delta, so it reads no card. */
function toShow(live: LiveReply): () => Shown {
  let agentsLine: string | undefined;
  watchTools(live, () => {
    agentsLine = backgroundAgentsLine(live.reply);
  });
  return () => {
    const { waiting, plan, embeds } = live.reply;
    return { status: waiting ?? agentsLine ?? 'Thinking...', plan, embeds };
  };
}

function eventsBetween(before: Shown | undefined, { status, plan, embeds }: Shown): PageEvent[] {
  return [
    ...(status !== before?.status ? [pageEvents.working(status)] : []),
    ...(plan && plan !== before?.plan ? [pageEvents.plan(plan)] : []),
    ...(embeds && embeds !== before?.embeds ? [pageEvents.embeds(embeds)] : []),
  ];
}

/**
 * Keeps open tabs' status row, plan and embeds current, without saving them: each saved event would rewrite the whole
 * chat. Resolves with what the finished message is to keep. Never rejects.
 */
export async function showProgress(context: ChatContext, live: LiveReply): Promise<Trimmings> {
  const { messages, log, closing } = context;
  const emit = (events: PageEvent[]): Promise<void> =>
    messages
      .emit(live.saved, events)
      .catch((error: unknown) => log.debug(`Could not update open tabs: ${reasonOf(error)}`));
  const current = toShow(live);
  let shown: Shown | undefined;
  const forget = (): void => {
    shown = undefined;
    live.emit('change');
  };
  live.on('repeat', forget);
  while (!live.ended && !closing.aborted) {
    const events = eventsBetween(shown, current());
    shown = current();
    if (events.length > 0) await emit(events);
    await live.until(() => live.ended || eventsBetween(shown, current()).length > 0);
  }
  live.off('repeat', forget);

  const { embeds = [] } = live.reply;
  const unshownEmbeds = embeds.length > 0 && embeds !== shown?.embeds ? [pageEvents.embeds(embeds)] : [];
  const usage = readUsage(context, live.saved);
  const usageWithin = (milliseconds: number): Promise<string[]> =>
    Promise.race([usage.complete, sleep(milliseconds, undefined, { ref: false })]).then(usage.rows);

  const early = { statuses: await usageWithin(QUICK_READ_MS), embeds, files: filesOf(live.reply) };
  await emit([...unshownEmbeds, ...pageEvents.finished(early)]);
  // A stopped reply's cards are saved with its trimmings, and must not wait.
  const statuses = live.reply.state === 'stopped' ? early.statuses : await usageWithin(SLOW_READ_MS);
  const trimmings = { ...early, statuses };
  if (!isDeepStrictEqual(statuses, early.statuses)) await emit(pageEvents.finished(trimmings));
  // A message that is written again loses these in its tabs.
  live.on('repeat', () => void emit([...unshownEmbeds, ...pageEvents.finished(trimmings)]));
  return trimmings;
}
