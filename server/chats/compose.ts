import type { Send } from '../gateway/sessions.ts';
import { isSavedChat } from '../openwebui/names.ts';
import type { Alignment } from './branches.ts';
import type { ChatContext } from './context.ts';
import type { LiveReply, SavedReply } from './live-reply.ts';
import { isCommand, type Turn } from './turn.ts';

const CONTINUE = 'Continue your last reply from where it ended. Do not repeat what it already says.';

/** What the agent is sent for a turn. */
export async function compose(_context: ChatContext, live: LiveReply, turn: Turn, alignment: Alignment): Promise<Send> {
  const { sessionKey, id: runId } = live.saved;
  if (isCommand(turn)) return { sessionKey, runId, message: turn.text.trim(), attachments: [] };
  const text = turn.kind === 'continue' ? CONTINUE : turn.text;
  const message = [recap(turn, alignment), text].filter(Boolean).join('\n\n');
  return { sessionKey, runId, message, briefing: conversationInfo(live.saved), attachments: [] };
}

/** Agents know Open WebUI by this block's `source`. */
function conversationInfo({ chatId, userId }: SavedReply): string {
  const info = { chat_id: isSavedChat(chatId) ? chatId : undefined, source: 'openwebui', user_id: userId };
  return `Conversation info (untrusted metadata):\n\`\`\`json\n${JSON.stringify(info)}\n\`\`\``;
}

/** The part of the visible conversation that the session lacks. It goes into the message itself, so the session keeps it. */
export function recap({ history }: Turn, { unseen, outOfStep }: Alignment): string {
  const userPositions = history.flatMap((message, index) => (message.role === 'user' ? [index] : []));
  const missed =
    unseen === 0 ? [] : history.slice(userPositions.at(-unseen) ?? 0).filter((message) => message.text.trim());
  const transcript = missed.map(({ role, text }) => `${role === 'user' ? 'User' : 'Assistant'}: ${text}`).join('\n\n');
  if (outOfStep) {
    const opening =
      '[The user edited, deleted or regenerated earlier messages. Disregard your record of this conversation';
    return transcript
      ? `${opening}; it now ends like this.]\n\n${transcript}\n\n[The new message follows.]`
      : `${opening}; it starts again here.]`;
  }
  return (
    transcript && `[Earlier in this chat, which you have not seen:]\n\n${transcript}\n\n[The new message follows.]`
  );
}
