import { reasonOf } from '../log.ts';
import { filesOf, type PageEvent, pageEvents, type Trimmings } from '../openwebui/messages.ts';
import type { Reply } from '../reply/reply.ts';
import type { ChatContext } from './context.ts';
import type { LiveReply } from './live-reply.ts';

type Shown = { status: string; plan: Reply['plan']; embeds: Reply['embeds'] };

const shownFor = (reply: Reply): Shown => ({
  status: reply.waiting ?? 'Thinking...',
  plan: reply.plan,
  embeds: reply.embeds,
});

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
  let shown: Shown | undefined;
  const forget = (): void => {
    shown = undefined;
    live.emit('change');
  };
  live.on('repeat', forget);
  while (!live.ended && !closing.aborted) {
    const events = eventsBetween(shown, shownFor(live.reply));
    shown = shownFor(live.reply);
    if (events.length > 0) await emit(events);
    await live.until(() => live.ended || eventsBetween(shown, shownFor(live.reply)).length > 0);
  }
  live.off('repeat', forget);

  const { embeds = [] } = live.reply;
  const trimmings = { statuses: [], embeds, files: filesOf(live.reply) };
  const finished = [
    ...(embeds.length > 0 && embeds !== shown?.embeds ? [pageEvents.embeds(embeds)] : []),
    ...pageEvents.finished(trimmings),
  ];
  await emit(finished);
  // A message that is written again loses these in its tabs.
  live.on('repeat', () => void emit(finished));
  return trimmings;
}
