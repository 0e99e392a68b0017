import { withoutCommands } from '../gateway/plain-text.ts';
import type { Send } from '../gateway/sessions.ts';
import { stockPrompts, without } from '../openwebui/additions.ts';
import { hasFault } from '../openwebui/host.ts';
import { isSavedChat } from '../openwebui/names.ts';
import { note } from '../reply/notes.ts';
import type { Alignment } from './branches.ts';
import type { ChatContext } from './context.ts';
import { attachmentsFor } from './files/attachments.ts';
import type { LiveReply, SavedReply } from './live-reply.ts';
import { passedOn, recap } from './recap.ts';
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
  const { chatId, sessionKey, id: runId } = live.saved;
  try {
    const stock = turn.voice || turn.codeInterpreter ? await stockPrompts(context.host) : [];
    const text = turn.kind === 'continue' ? CONTINUE : without(stock, turn.text);
    const system = without(stock, turn.system).trim();
    const command = isCommand(turn);
    if (turn.guest && looksLikeCommand(text)) live.apply(note('no-commands', NO_COMMANDS));
    const lastReachedUs = !turn.follows || context.turns.ofMessage(chatId, turn.follows) !== undefined;
    // Earlier messages may be a guest's, or another model's.
    const missed = withoutCommands(recap(passedOn(turn.history, lastReachedUs), alignment));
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
