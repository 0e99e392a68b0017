import { once } from 'node:events';
import { HostError } from '../openwebui/host.ts';
import type { MessageAddress } from '../openwebui/messages.ts';
import type { ChatContext } from './context.ts';

/** Longer than a Pipe takes to reconnect. The reply may also be another model's, or one that Open WebUI dropped. */
const LONGEST_WAIT_MS = 5000;

/**
 * Open WebUI passes each request on in a task of its own, so a message can get here before the one that it follows.
 * Admitted in that order, the earlier one would look like an edit, and rewind the later one out of the session.
 */
export async function untilArrived({ turns, messages }: ChatContext, above: MessageAddress): Promise<void> {
  const hasArrived = (): boolean => turns.ofMessage(above.chatId, above.messageId) !== undefined;
  if (hasArrived()) return;
  const unfinished = await messages
    .isUnfinished(above)
    .catch((error: unknown) => (error instanceof HostError ? false : Promise.reject(error)));
  if (!unfinished) return;
  const signal = AbortSignal.timeout(LONGEST_WAIT_MS);
  while (!hasArrived() && !signal.aborted) await once(turns, 'add', { signal }).catch(() => {});
}
