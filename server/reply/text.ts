import { append, nextId, replace } from './parts.ts';
import type { Part, Reply, TextPart } from './reply.ts';
import { shownText } from './shown-text.ts';

/** Where the parts of the run under way begin. */
const runStart = ({ parts, resumedAfter }: Reply): number =>
  resumedAfter === undefined ? 0 : parts.findIndex((part) => part.id === resumedAfter) + 1;

const runTexts = (reply: Reply): TextPart[] =>
  reply.parts.slice(runStart(reply)).filter((part) => part.kind === 'text');

/** The text that more text would be added to. A file is named in the middle of one, and does not end it. */
export function openText(reply: Reply): TextPart | undefined {
  const at = reply.parts.findLastIndex((part) => part.kind !== 'media');
  const last = reply.parts[at];
  return last?.kind === 'text' && at >= runStart(reply) ? last : undefined;
}

/** V8's own compares a character at a time, which a long text pays for with each delta. */
export const startsWith = (text: string, start: string): boolean => text.slice(0, start.length) === start;

export const squash = (text: string): string => text.replace(/\s+/g, '');

/** Where `piece` ends if `text` has it at `from`, whitespace aside: the Gateway joins and trims text in several ways. */
function endOfMatch(text: string, from: number, piece: string): number | undefined {
  if (text.startsWith(piece, from)) return from + piece.length;
  let at = from;
  for (const [word] of piece.matchAll(/\S+/g)) {
    while (text[at]?.trim() === '') at += 1;
    if (!text.startsWith(word, at)) return undefined;
    at += word.length;
  }
  return at;
}

const begins = (text: string, piece: string): boolean => endOfMatch(text, 0, piece) !== undefined;

/** What is left of `all` once those of the earlier parts with which it begins are skipped. */
export const textAfter = (earlier: readonly TextPart[], all: string): string =>
  all.slice(earlier.reduce((at, part) => endOfMatch(all, at, part.text) ?? at, 0)).trimStart();

export function withParagraph(
  reply: Reply,
  text: string,
  fields: Pick<TextPart, 'segment' | 'rough'> = {},
): readonly Part[] {
  const open = openText(reply);
  if (open?.withdrawn) return replace(reply.parts, { kind: 'text', id: open.id, text, ...fields });
  return append(reply.parts, { kind: 'text', id: nextId(reply.parts, 'text'), text, ...fields });
}

export function withdraw(reply: Reply): readonly Part[] {
  const open = openText(reply);
  return open ? replace(reply.parts, { ...open, withdrawn: true }) : reply.parts;
}

/**
 * Each frame repeats all of its segment so far, and one segment can span tool calls. What earlier parts hold of it is
 * skipped by position, never by likeness, so nothing is doubled and a real repeat stays.
 */
export function withSegment(reply: Reply, segment: string, all: string): readonly Part[] {
  const open = openText(reply);
  // A stream without a name spans the whole run, so also the text that was read from the transcript.
  const earlier = runTexts(reply).filter((part) => (segment === '' || part.segment === segment) && part !== open);
  const text = textAfter(earlier, all);
  if (!text) return reply.parts;
  // Text from the transcript has no segment.
  const continues =
    open?.segment === segment ||
    (open && open.segment === undefined && (begins(text, open.text) || begins(open.text, text)));
  if (!open || !continues || open.withdrawn) return withParagraph(reply, text, { segment });
  const behind = text.length <= open.text.length && begins(open.text, text);
  return behind ? reply.parts : replace(reply.parts, { kind: 'text', id: open.id, text, segment });
}

export function withMore(reply: Reply, segment: string, more: string): readonly Part[] {
  const open = openText(reply);
  if (open?.segment === segment && !open.withdrawn) return replace(reply.parts, { ...open, text: open.text + more });
  return more.trim() ? withParagraph(reply, more.trimStart(), { segment }) : reply.parts;
}

/** Text before a tool call is reported again with its line breaks lost, after all, some or none of it has streamed. */
export function withPreamble(reply: Reply, flattened: string): readonly Part[] {
  const open = openText(reply);
  const text = shownText(flattened, true);
  if (!text) return reply.parts;
  if (!open || open.withdrawn) return withParagraph(reply, text, { rough: true });
  const streamed = shownText(open.text, true);
  if (begins(streamed, text)) return reply.parts;
  const end = endOfMatch(text, 0, streamed);
  // Filters that work by lines can leave the two unalike, so only text that began otherwise counts as new.
  if (end === undefined)
    return begins(flattened, open.text) ? reply.parts : withParagraph(reply, text, { rough: true });
  return replace(reply.parts, { ...open, text: streamed + text.slice(end), rough: true });
}

/** The run's whole text, from a closing frame or row. It adds what was not heard, and never takes anything away. */
export function withWholeText(reply: Reply, all: string): readonly Part[] {
  const open = openText(reply);
  const texts = runTexts(reply).filter((part) => !part.withdrawn);
  let at = 0;
  let reachedOpen = false;
  for (const part of texts) {
    const end = endOfMatch(all, at, part.text);
    reachedOpen = part === open && end !== undefined;
    // Of a preamble, the whole text has only what streamed.
    const [paragraph = ''] = end === undefined ? (/^\s*\S.*?(?=\n\n|$)/s.exec(all.slice(at)) ?? []) : [];
    at = end ?? (begins(part.text, paragraph) ? at + paragraph.length : at);
  }
  const rest = all.slice(at);
  if (!rest.trim()) return reply.parts;
  if (open && !open.withdrawn) {
    if (reachedOpen) return replace(reply.parts, { ...open, text: open.text + rest });
    if (shownText(open.text, true)) return reply.parts;
  }
  const known = squash(texts.map((part) => shownText(part.text, true)).join('')).includes(squash(rest));
  return known ? reply.parts : withParagraph(reply, rest.trimStart());
}
