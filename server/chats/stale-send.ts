import { pageEvents } from '../openwebui/messages.ts';
import type { ChatContext } from './context.ts';
import type { SavedReply } from './live-reply.ts';
import type { Turn } from './turn.ts';

/**
 * A tab that has not seen the agent's latest replies sends its message beside them, where it would hide them as another
 * branch. It is moved after them.
 */
export async function moveAfterAgentReplies(
  { turns, messages }: ChatContext,
  saved: SavedReply,
  turn: Turn,
): Promise<void> {
  const { userMessageId, follows } = turn;
  if (turn.kind !== 'message' || !userMessageId || !follows) return;
  let last = follows;
  for (;;) {
    const siblings = turns.under(saved.chatId, last).filter((other) => other.userMessageId !== userMessageId);
    const byAgent = siblings.every((other) => other.userMessageId === null) ? siblings.at(-1) : undefined;
    if (!byAgent) break;
    last = byAgent.messageId;
  }
  if (last === follows) return;
  await messages.move({ ...saved, messageId: userMessageId }, last);
  turns.moveUnder(saved, last);
  // A tab only ever adds to a message's children, so it has to load the chat again.
  await messages.emit(saved, [pageEvents.reload()]);
}
