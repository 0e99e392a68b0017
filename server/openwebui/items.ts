import { cardOf } from '../reply/card.ts';
import { formatTokens } from '../reply/numbers.ts';
import { sharedStart } from '../reply/parts.ts';
import { splitAtMarker } from '../reply/question-marker.ts';
import { exchangeOf, NEVER_IN_A_MESSAGE } from '../reply/questions.ts';
import type { CompactionPart, MediaPart, NotePart, Part, Reply, ToolPart } from '../reply/reply.ts';
import { shownText } from '../reply/shown-text.ts';
import { openText } from '../reply/text.ts';
import { escapeMarkdown, linkLabel, questionsMarkdown } from './markdown.ts';
import { TAKE_CONTROL_TITLE, withoutPosing } from './posing.ts';

type Status = 'in_progress' | 'completed' | 'failed';
type Content = [{ type: 'output_text'; text: string }];

/** An entry of a message's `output`, which Open WebUI draws natively. */
export type Item = { id: string } & (
  | { type: 'message'; role: 'assistant'; status: Status; content: Content }
  | { type: 'reasoning'; status: Status; duration?: number; content: Content }
  | { type: 'function_call'; call_id: string; name: string; arguments: string; status: Status }
  | { type: 'function_call_output'; call_id: string; status: Status; output: Content }
  | { type: 'open_webui:context_compaction'; summary: string }
);

/** Open WebUI draws a red cross for any result that starts like this, even from a tool that worked. */
const READS_AS_FAILURE = /^\s*(error:|exception:|traceback|http error!)/i;
const ZERO_WIDTH_SPACE = '\u200b';

const UNFINISHED_COMPACTIONS = {
  running: '🧹 Compacting context…',
  failed: '🧹 Compaction failed. The conversation goes on as it was.',
  skipped: '🧹 Compaction skipped: nothing is old enough to summarise yet.',
  stopped: '🧹 Compaction stopped.',
};

const settledItems = new WeakMap<Part, Item[]>();

/** `scope` keeps ids apart from those of an earlier reply in the same message. Unchanged parts give the same objects. */
export const itemsOf = (reply: Reply, scope: string): Item[] => itemLister(scope)(reply);

/** `itemsOf` for one state of a reply after another. While only its end grows, the parts before that are not read. */
export function itemLister(scope: string): (reply: Reply) => Item[] {
  let head: { parts: readonly Part[]; items: Item[] } = { parts: [], items: [] };
  const settledAll = (parts: readonly Part[]): Item[] => parts.flatMap((part) => settled(part, scope));
  return (reply) => {
    const { parts } = reply;
    const growing = reply.state === 'running' ? (openText(reply) ?? parts.at(-1)) : undefined;
    if (growing?.kind !== 'text' && growing?.kind !== 'reasoning') return settledAll(parts);
    const at = parts.lastIndexOf(growing);
    if (head.parts.length !== at || sharedStart(head.parts, parts) !== at)
      head = { parts: parts.slice(0, at), items: settledAll(parts.slice(0, at)) };
    return head.items.concat(itemsOfPart(growing, `${scope}:${growing.id}`, true), settledAll(parts.slice(at + 1)));
  };
}

function settled(part: Part, scope: string): Item[] {
  const known = settledItems.get(part);
  if (known) return known;
  const items = itemsOfPart(part, `${scope}:${part.id}`, false);
  settledItems.set(part, items);
  return items;
}

export const fileUrl = (id: string): string => `/api/v1/files/${id}/content`;

const contentOf = (text: string): Content => [{ type: 'output_text', text }];

function message(id: string, text: string, growing = false): Item[] {
  const status = growing ? 'in_progress' : 'completed';
  return text ? [{ type: 'message', id, role: 'assistant', status, content: contentOf(text) }] : [];
}

function itemsOfPart(part: Part, id: string, growing: boolean): Item[] {
  switch (part.kind) {
    case 'text':
      return message(id, textMarkdown(part.text, !growing), growing);
    case 'reasoning': {
      const content = contentOf(withoutPosing(part.text));
      if (growing) return [{ type: 'reasoning', id, status: 'in_progress', content }];
      const duration = Math.round((part.endedAt - part.startedAt) / 1000);
      return [{ type: 'reasoning', id, status: 'completed', duration, content }];
    }
    case 'tool':
      return withExchange(part, id, toolItems(part, id));
    case 'note':
      return message(id, noteMarkdown(part));
    case 'compaction':
      return compactionItems(part, id);
    case 'media':
      return message(id, mediaMarkdown(part));
  }
}

function textMarkdown(text: string, complete: boolean): string {
  const { before, questions, secret } = splitAtMarker(shownText(text, complete), complete);
  return [withoutPosing(before), questionsMarkdown(questions), secret && `*${NEVER_IN_A_MESSAGE}*`]
    .filter(Boolean)
    .join('\n\n');
}

/** A card is folded shut, so a call that asks the user has its question before it and the answer after it. */
function withExchange(tool: ToolPart, id: string, card: Item[]): Item[] {
  const { questions = [], outcome } = exchangeOf(tool) ?? {};
  const answer = message(`${id}:answer`, outcome ? `*${escapeMarkdown(outcome.trim())}*` : '');
  return [...message(`${id}:question`, questionsMarkdown(questions)), ...card, ...answer];
}

/** A `completed` call spins until it has a result. Left without one, Open WebUI would try to run the tool itself. */
function toolItems(tool: ToolPart, id: string): Item[] {
  const { name, input, output, failed } = cardOf(tool);
  const status = failed ? 'failed' : 'completed';
  const call: Item = { type: 'function_call', id, call_id: id, name, arguments: input, status };
  if (output === undefined) return [call];
  const text = !failed && READS_AS_FAILURE.test(output) ? ZERO_WIDTH_SPACE + output : output;
  return [call, { type: 'function_call_output', id: `${id}:result`, call_id: id, status, output: contentOf(text) }];
}

function compactionItems({ state, tokensBefore, tokensAfter }: CompactionPart, id: string): Item[] {
  if (state !== 'done') return message(id, UNFINISHED_COMPACTIONS[state]);
  const sizes =
    tokensBefore && tokensAfter ? `From ${formatTokens(tokensBefore)} to ${formatTokens(tokensAfter)} tokens. ` : '';
  const summary = `${sizes}The agent now works from a summary of the older messages, and the newest ones in full. The chat still shows them all.`;
  return [{ type: 'open_webui:context_compaction', id, summary }];
}

function noteMarkdown({ text, url }: NotePart): string {
  // The page script knows the link by its title, and draws it as a button.
  return url ? `${linkLabel(text)}(${url} "${TAKE_CONTROL_TITLE}")` : `*${escapeMarkdown(text)}*`;
}

function mediaMarkdown({ name, file, problem }: MediaPart): string {
  if (file) return `${file.mimeType.startsWith('image/') ? '!' : ''}${linkLabel(name)}(${fileUrl(file.id)})`;
  return problem ? `\`${name.replace(/[`\s]+/g, ' ')}\` *could not be attached: ${escapeMarkdown(problem)}*` : '';
}
