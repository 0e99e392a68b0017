import type { Push } from '../../gateway/pushes.ts';
import { isAwaited, withAllMedia } from '../../reply/media.ts';
import type { MediaPart, RunEvent } from '../../reply/reply.ts';
import type { ChatContext } from '../context.ts';
import type { SavedReply } from '../live-reply.ts';

const LONGEST_WAIT_MS = 10_000;
const NEWEST_ROWS = 50;

const mediaIn = (events: RunEvent[]): MediaPart[] =>
  events.flatMap((event) => (event.type === 'media' ? event.part : []));

/** Adds what the Gateway says about a run's files, which it stores a moment after the run's end. */
export async function withStoredCopies(
  { sessions, closing }: Pick<ChatContext, 'sessions' | 'closing'>,
  { sessionKey, runIds }: Pick<SavedReply, 'sessionKey' | 'runIds'>,
  named: MediaPart[],
  isExpected: (part: MediaPart) => boolean,
): Promise<MediaPart[]> {
  let files = named;
  let passedOver: string[] = [];
  let changed = Promise.withResolvers<void>();
  const over = AbortSignal.any([closing, AbortSignal.timeout(LONGEST_WAIT_MS)]);
  const wake = (): void => changed.resolve();
  const hear = (push: Push): void => {
    if (push.sessionKey === sessionKey && (push.kind === 'row' || (push.kind === 'session' && push.unseenRows))) wake();
  };
  const waits = (): boolean =>
    !over.aborted && files.some((part) => isAwaited(part) && isExpected(part) && !passedOver.includes(part.id));
  sessions.on('push', hear);
  over.addEventListener('abort', wake);
  try {
    while (waits()) {
      changed = Promise.withResolvers();
      const transcript = await sessions.transcript(sessionKey, { mostRows: NEWEST_ROWS }).catch(() => undefined);
      const events = transcript?.runs.flatMap((run) => (runIds.includes(run.id ?? '') ? run.events : [])) ?? [];
      files = withAllMedia(files, mediaIn(events));
      // Only the closing text's files are still to come.
      const lastCall = events.findLastIndex((event) => event.type === 'tool-result');
      passedOver = mediaIn(events.slice(0, lastCall + 1)).map((part) => part.id);
      if (waits()) await changed.promise;
    }
    return files;
  } finally {
    sessions.off('push', hear);
    over.removeEventListener('abort', wake);
  }
}
