import { sharedStart } from '../reply/parts.ts';
import type { Reply } from '../reply/reply.ts';
import { startsWith } from '../reply/text.ts';
import { type Item, itemLister } from './items.ts';
import { storableJson } from './storable-json.ts';

/** Turns each new state of a reply into the stream lines that take one reader there. */
export type Encoder = {
  next(reply: Reply): object[];
  /** Lines that repair an open tab which missed some. */
  repeat(): object[];
};

export type StreamOptions = {
  scope: string;
  /** The reader may hold any earlier state of the reply. */
  resumed: boolean;
  /** Items that the message had before this reply, which this stream must carry. */
  earlier: readonly object[];
  /** Continue Response: Open WebUI keeps the earlier items itself, and sends its tabs the whole list with every line. */
  continuing: boolean;
};

/** For a message in a chat: Responses API items, which Open WebUI folds alike in its server and its page. */
export function streamEncoder({ scope, resumed, earlier, continuing }: StreamOptions): Encoder {
  const itemsOf = itemLister(scope);
  let sent: Item[] = [];
  let unknown = resumed || earlier.length > 0;
  const repeat = (): object[] =>
    continuing ? [] : [{ event: { type: 'chat:completion', data: { output: [...earlier, ...sent] } } }];
  return {
    repeat,
    next(reply) {
      const items = continuing ? inNewParagraph(itemsOf(reply)) : itemsOf(reply);
      const changes = unknown ? undefined : changesBetween(sent, items, earlier.length);
      sent = items;
      unknown = false;
      // The page merges a completed response into what it has, so it needs to be told separately.
      const lines = changes ?? [
        { type: 'response.completed', response: { output: [...earlier, ...items] } },
        ...repeat(),
      ];
      return reply.state === 'running' ? lines : [...lines, ...closingLines(reply)];
    },
  };
}

/** Open WebUI glues a continuation's first text onto the old reply's last word. */
function inNewParagraph([first, ...rest]: Item[]): Item[] {
  if (first?.type !== 'message') return first ? [first, ...rest] : [];
  return [{ ...first, content: [{ type: 'output_text', text: `\n\n${first.content[0].text}` }] }, ...rest];
}

/** Undefined when an item has gone or moved, which no line can say. */
function changesBetween(before: Item[], after: Item[], offset: number): object[] | undefined {
  const same = sharedStart(before, after);
  const known = new Set(before.slice(same).map((item) => item.id));
  const lines: object[] = [];
  let next = same;
  for (const [index, item] of after.slice(same).entries()) {
    const old = known.has(item.id) ? before[next++] : undefined;
    if (known.has(item.id) && old?.id !== item.id) return undefined;
    if (old !== item) lines.push(...itemLines(old, item, offset + same + index));
  }
  return next === before.length ? lines : undefined;
}

function itemLines(old: Item | undefined, item: Item, output_index: number): object[] {
  const added = (whole: Item): object => ({ type: 'response.output_item.added', output_index, item: whole });
  if (item.type !== 'message' && item.type !== 'reasoning') return [added(item)];
  const { text } = item.content[0];
  const type = item.type === 'message' ? 'response.output_text.delta' : 'response.reasoning_text.delta';
  const delta = (tail: string): object[] =>
    tail ? [{ type, item_id: item.id, output_index, content_index: 0, delta: tail }] : [];
  // Even a whole text goes as a delta, because a voice call reads only deltas aloud as they come.
  if (!old) return [added({ ...item, content: [{ type: 'output_text', text: '' }] }), ...delta(text)];
  const grown = old.type === item.type && startsWith(text, old.content[0].text);
  const sameLook = grown && (item.type === 'message' || old.status === item.status);
  return sameLook ? delta(text.slice(old.content[0].text.length)) : [added(item)];
}

/** The page takes an error as the end of the reply, so it comes last. */
function closingLines({ usage, error }: Reply): object[] {
  return [
    ...(usage ? [{ usage: { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens } }] : []),
    ...(error ? [errorLine(error)] : []),
  ];
}

/** Open WebUI shows `message` in a stream, and `detail` elsewhere. */
export const errorLine = (message: string): object => ({ error: { message, detail: message } });

export const dataLine = (line: object): string => `data: ${storableJson(line)}\n\n`;
