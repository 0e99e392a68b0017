import { setTimeout as sleep } from 'node:timers/promises';
import { HostError } from '../openwebui/host.ts';
import type { MessageAddress } from '../openwebui/messages.ts';
import type { ChatContext } from './context.ts';

/** Longer than a Pipe takes to reconnect. The reply may also be another model's, or one that Open WebUI dropped. */
const LONGEST_WAIT_MS = 5000;
const LOOK_EVERY_MS = 25;

/**
 * Open WebUI passes each request on in a task of its own, so a message can get here before the one that it follows.
 * Admitted in that order, the earlier one would look like an edit, and rewind the later one out of the session.
 */
export async function untilArrived({ turns, messages }: ChatContext, above: MessageAddress): Promise<void> {
  const hasArrived = (): boolean => turns.ofMessage(above.chatId, above.messageId) !== undefined;
  if (hasArrived()) return;
  const [message] = await messages
    .ancestors(above, 1)
    .catch((error: unknown) => (error instanceof HostError ? [] : Promise.reject(error)));
  if (!message?.pending) return;
  for (let waited = 0; waited < LONGEST_WAIT_MS && !hasArrived(); waited += LOOK_EVERY_MS) await sleep(LOOK_EVERY_MS);
}
