import { withoutCommands } from '../gateway/plain-text.ts';
import type { Send } from '../gateway/sessions.ts';
import { stockPrompts, without } from '../openwebui/additions.ts';
import { hasFault } from '../openwebui/host.ts';
import { isSavedChat } from '../openwebui/names.ts';
import { note } from '../reply/notes.ts';
import type { Alignment } from './branches.ts';
import type { ChatContext } from './context.ts';
import { attachmentsFor } from './files/attachments.ts';
import { WITHDRAWN } from './finish.ts';
import type { LiveReply, SavedReply } from './live-reply.ts';
import { isCommand, looksLikeCommand, type Turn } from './turn.ts';

const CONTINUE = 'Continue your last reply from where it ended. Do not repeat what it already says.';
const VOICE_NOTE =
  "[Voice call: your reply will be read aloud. Answer in the user's language, in a few short spoken sentences, with no markdown, lists, tables, code, links or emoji. Say numbers and times the way they are spoken.]";
const NO_COMMANDS = "Commands are for the agent's owners, so it got this one as plain text.";
const SYSTEM_HEADING = '[Instructions for this chat, set in Open WebUI:]';

const paragraphs = (...texts: (string | false)[]): string =>
  // The Gateway refuses a message that has a null character.
  texts.filter(Boolean).join('\n\n').replaceAll('\0', '');

/** What the agent is sent for a turn. Throws while Open WebUI is down, if the turn needs something from it. */
export async function compose(context: ChatContext, live: LiveReply, turn: Turn, alignment: Alignment): Promise<Send> {
  const { sessionKey, id: runId } = live.saved;
  try {
    const stock = turn.voice || turn.codeInterpreter ? await stockPrompts(context.host) : [];
    const text = turn.kind === 'continue' ? CONTINUE : without(stock, turn.text);
    const system = without(stock, turn.system).trim();
    const command = isCommand(turn);
    if (turn.guest && looksLikeCommand(text)) live.apply(note('no-commands', NO_COMMANDS));
    // Earlier messages may be a guest's, or another model's.
    const missed = withoutCommands(recap(withoutRefused(context, live.saved, turn), alignment));
    const message = command ? text.trim() : paragraphs(missed, text);
    const briefing = command
      ? undefined
      : paragraphs(conversationInfo(live.saved), system && `${SYSTEM_HEADING}\n${system}`, turn.voice && VOICE_NOTE);

    const textBytes = Buffer.byteLength(JSON.stringify([message, briefing]));
    const { attachments, quotes, notes, missing } = await attachmentsFor(context, sessionKey, turn, textBytes);
    live.apply(...notes.map((words) => note(words, words)));
    const lacking =
      missing.length > 0 && `[The user also attached ${JSON.stringify(missing)}, which could not be passed on to you.]`;
    const whole = paragraphs(message, ...quotes, !command && lacking);
    return { sessionKey, runId, message: whole, briefing, attachments, literal: quotes.length > 0 || undefined };
  } catch (error) {
    if (hasFault(error, 'down')) live.apply({ type: 'waiting', text: 'Waiting for Open WebUI…' });
    throw error;
  }
}

/** Agents know Open WebUI by this block's `source`. */
function conversationInfo({ chatId, userId }: SavedReply): string {
  const info = { chat_id: isSavedChat(chatId) ? chatId : undefined, source: 'openwebui', user_id: userId };
  return `Conversation info (untrusted metadata):\n\`\`\`json\n${JSON.stringify(info)}\n\`\`\``;
}

/**
 * A message that a filter refused, or that its user stopped before it was sent, stays in the chat with no answer, and must not reach the agent with the next one.
 * It keeps its place, as the missed messages are counted from the end.
 */
function withoutRefused({ turns }: ChatContext, { chatId }: SavedReply, turn: Turn): Turn {
  const lastReachedUs = !turn.follows || turns.ofMessage(chatId, turn.follows) !== undefined;
  let answered = lastReachedUs;
  const history = turn.history.toReversed().map((message) => {
    const isAnswer = message.role === 'assistant' && !message.text.includes(WITHDRAWN);
    const kept = isAnswer || (answered && message.role === 'user');
    answered = isAnswer && (answered || message.text.trim() !== '');
    return kept ? message : { ...message, text: '' };
  });
  return { ...turn, history: history.toReversed() };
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
