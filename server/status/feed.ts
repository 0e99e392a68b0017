import { keepRead } from '../gateway/keep-read.ts';
import type { Push } from '../gateway/pushes.ts';
import { isBusy } from '../gateway/session-row.ts';
import { listen } from '../listen.ts';
import type { OwnChat, Sources } from './sources.ts';

/** One watch of one page. Once `signal` aborts, nothing more is read or sent for it. */
export type Feed<View> = { signal: AbortSignal; publish(view: View): void; fail(error: unknown): void };

export function onRecords({ records }: Sources, chatId: string, signal: AbortSignal, listener: () => void): void {
  listen(signal, records.all, 'change', (changed: string): void => {
    if (changed === chatId) listener();
  });
}

/** Shows a view that is made from our records, from the first answer of `read` on. */
export function followRecords<View>(
  sources: Sources,
  { chatId }: OwnChat,
  feed: Feed<View>,
  { read, view }: { read(): Promise<unknown>; view(): View },
): () => void {
  let fresh = false;
  onRecords(sources, chatId, feed.signal, () => fresh && feed.publish(view()));
  return keepRead(sources.link, feed, async () => {
    fresh = false;
    await read();
    fresh = true;
    feed.publish(view());
  });
}

/** Calls `listener` each time one of the sessions that `isWatched` picks has settled after a run. */
export function onSettled(
  { sessions }: Sources,
  isWatched: (sessionKey: string) => boolean,
  signal: AbortSignal,
  listener: () => void,
): void {
  const settled = new Set<string>();
  listen(signal, sessions, 'push', (push: Push): void => {
    if (push.kind !== 'session' || !isWatched(push.sessionKey)) return;
    if (isBusy(push.session)) settled.delete(push.sessionKey);
    else if (!settled.has(push.sessionKey)) {
      settled.add(push.sessionKey);
      listener();
    }
  });
}
