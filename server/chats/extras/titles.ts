import { askOnce } from '../../gateway/ask-once.ts';
import { isSavedChat } from '../../openwebui/names.ts';
import { placeholderTitle, replaceTitle } from '../../openwebui/titles.ts';
import { shownText } from '../../reply/shown-text.ts';
import type { MarkStore } from '../../store/marks.ts';
import type { ChatContext } from '../context.ts';
import type { LiveReply } from '../live-reply.ts';
import type { Turn } from '../turn.ts';

const QUOTED_CHARACTERS = 400;
const MOST_TITLE_CHARACTERS = 80;
const INSTRUCTION =
  'Write a title for the conversation below: one fitting emoji, then three to five words in its language. Answer with the title alone.';

/** Undefined unless this is the user's second message. */
export function titleRequest({ kind, history }: Pick<Turn, 'kind' | 'history'>): string | undefined {
  const asked = history.filter(({ role }) => role === 'user');
  const answer = history.find(({ role }) => role === 'assistant');
  if (kind !== 'message' || asked.length > 1 || !answer) return undefined;
  const quote = (text = ''): string => text.trim().slice(0, QUOTED_CHARACTERS).toWellFormed();
  return `${INSTRUCTION}\n\nUser: ${quote(asked[0]?.text)}\n\nAssistant: ${quote(answer.text)}`;
}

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

/** Titles a chat from its first exchange, unless anyone else has named it by the time the title is ready. */
export async function nameChat(context: ChatContext, marks: MarkStore, { saved }: LiveReply): Promise<void> {
  const { link, host, messages, catalog, valves } = context;
  const { AUTO_TITLE, TITLE_GEN_AGENT_ID: agentId } = valves.current;
  const request = AUTO_TITLE && isSavedChat(saved.chatId) && saved.turn && titleRequest(saved.turn);
  if (!request || !catalog.hasAgent(agentId) || !marks.claim(saved, 'title')) return;

  const placeholder = await placeholderTitle(host, saved);
  if (placeholder === undefined) return;
  const title = titleFrom(await askOnce(link, agentId, request));
  if (title && (await replaceTitle(host, saved, placeholder, title)))
    await messages.emit(saved, [{ type: 'chat:title', data: title }]);
}
