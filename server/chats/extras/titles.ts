import { askOnce } from '../../gateway/ask-once.ts';
import { withoutPaths } from '../../gateway/plain-text.ts';
import { pageEvents } from '../../openwebui/messages.ts';
import { isSavedChat } from '../../openwebui/names.ts';
import { placeholderTitle, replaceTitle } from '../../openwebui/titles.ts';
import { hasContent, textOf } from '../../reply/fold.ts';
import { shownText } from '../../reply/shown-text.ts';
import type { Opening, OpeningStore } from '../../store/openings.ts';
import type { ChatContext } from '../context.ts';
import type { LiveReply, SavedReply } from '../live-reply.ts';

const QUOTED_CHARACTERS = 400;
const MOST_TITLE_CHARACTERS = 80;
const INSTRUCTION =
  'Write a title for the conversation below: one fitting emoji, then three to five words in its language. Answer with the title alone.';

const quote = (text: string): string => text.trim().slice(0, QUOTED_CHARACTERS).toWellFormed();

export function titleFrom(answer: string): string {
  const [line = ''] = shownText(answer, true).split('\n');
  const bare = line
    .slice(0, 500)
    .replace(/^[\s#*]*(title:)?[\s*"'`“”„‘«»「]*/i, '')
    .replace(/[\s*"'`“”’«»」]+$/, '');
  let title = '';
  // An emoji can be many characters, and half of one is another picture.
  for (const { segment } of new Intl.Segmenter().segment(bare)) {
    if (title.length + segment.length > MOST_TITLE_CHARACTERS) break;
    title += segment;
  }
  return title.trim();
}

/**
 * Notes a chat's first exchange, and titles the chat at its second message. The history that comes with that one will
 * not do: it has the first message as typed, which a filter may have changed or refused.
 */
export async function nameChat(context: ChatContext, openings: OpeningStore, live: LiveReply): Promise<void> {
  const { turn, chatId, sessionKey } = live.saved;
  if (turn?.kind !== 'message' || !isSavedChat(chatId)) return;
  const opening = turn.follows ? openings.take(chatId) : undefined;
  if (!context.valves.current.AUTO_TITLE) return;
  if (opening) {
    // The Gateway is one process, and setting up the title's run would hold up the reply's first words.
    await live.until(() => live.ended || hasContent(live.reply), context.closing);
    return writeTitle(context, live.saved, opening);
  }
  if (turn.history.some(({ role, text }) => role === 'assistant' && text.trim())) return;

  openings.ask(sessionKey, quote(turn.text));
  await live.until(() => live.ended, context.closing);
  openings.answer(sessionKey, quote(textOf(live.reply)));
}

async function writeTitle(context: ChatContext, saved: SavedReply, { asked, answered }: Opening): Promise<void> {
  const { link, guestLink, host, messages, catalog, chatStore, valves } = context;
  const agentId = valves.current.TITLE_GEN_AGENT_ID;
  const placeholder = catalog.hasAgent(agentId) ? await placeholderTitle(host, saved) : undefined;
  if (placeholder === undefined) return;
  const prompt = `${INSTRUCTION}\n\nUser: ${asked}\n\nAssistant: ${answered}`;
  const ofGuest = chatStore.sessionsOf(saved.chatId).some(({ key }) => chatStore.isGuests(key));
  const title = titleFrom(
    await (ofGuest ? askOnce(guestLink, agentId, withoutPaths(prompt)) : askOnce(link, agentId, prompt)),
  );
  if (title && (await replaceTitle(host, saved, placeholder, title)))
    await messages.emit(saved, [pageEvents.title(title)]);
}
