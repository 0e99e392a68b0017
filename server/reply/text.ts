import type { Part, Reply, TextPart } from './reply.ts';

/** Files and notes are attached to the text around them; anything else ends a stretch of text. */
const endsText = (part: Part): boolean => part.kind !== 'media' && part.kind !== 'note';

/** Where the parts of the run under way begin. */
const runStart = ({ parts, resumedAfter }: Reply): number =>
  resumedAfter === undefined ? 0 : parts.findIndex((part) => part.id === resumedAfter) + 1;

/** The text that more text would be added to. */
export function openText(reply: Reply): TextPart | undefined {
  const index = reply.parts.findLastIndex(endsText);
  const last = reply.parts[index];
  const overtaken = reply.parts.at(-1)?.kind === 'note';
  return last?.kind === 'text' && index >= runStart(reply) && !overtaken ? last : undefined;
}

export function nextId(parts: readonly Part[], kind: 'text' | 'reasoning'): string {
  const taken = parts.filter((part) => part.kind === kind).map((part) => Number(part.id.slice(kind.length + 1)));
  return `${kind}-${Math.max(0, ...taken) + 1}`;
}

export function withoutWithdrawn(parts: readonly Part[]): readonly Part[] {
  return parts.filter((part) => part.kind !== 'text' || !part.withdrawn);
}

/** Where `piece` ends if `text` has it at `from`, whitespace aside: the Gateway joins and trims text in several ways. */
export function endOfMatch(text: string, from: number, piece: string): number | undefined {
  if (text.startsWith(piece, from)) return from + piece.length;
  let at = from;
  for (const [word] of piece.matchAll(/\S+/g)) {
    while (text[at]?.trim() === '') at += 1;
    if (!text.startsWith(word, at)) return undefined;
    at += word.length;
  }
  return at;
}

export const squash = (text: string): string => text.replace(/\s+/g, '');

/**
 * The Gateway repeats all of a run's text in every frame. What earlier parts hold is skipped by position, never by
 * likeness, so nothing is doubled and a real repeat stays.
 */
export function withRunText(reply: Reply, all: string, closing: boolean): readonly Part[] {
  const open = openText(reply);
  let cursor = 0;
  for (const part of reply.parts.slice(runStart(reply))) {
    if (part.kind !== 'text' || part === open) continue;
    const end = endOfMatch(all, cursor, part.text);
    // A frame from before the transcript was read can stop short of what the transcript gave.
    if (end === undefined && all.trim() && endOfMatch(part.text, 0, all.slice(cursor)) !== undefined)
      return reply.parts;
    cursor = end ?? cursor;
  }
  const text = all.slice(cursor).trimStart();
  if (!open) return text ? withParagraph(reply, text) : reply.parts;
  if (!text) return closing ? reply.parts : replace(reply.parts, { ...open, withdrawn: true });
  if (!open.withdrawn && !text.startsWith(open.text)) {
    const known = closing ? squash(open.text).includes(squash(text)) : open.text.startsWith(text);
    if (known) return reply.parts;
  }
  return text === open.text && !open.withdrawn
    ? reply.parts
    : replace(reply.parts, { kind: 'text', id: open.id, text });
}

export function withParagraph(reply: Reply, text: string): readonly Part[] {
  const open = openText(reply);
  if (open)
    return replace(reply.parts, { kind: 'text', id: open.id, text: open.withdrawn ? text : `${open.text}\n\n${text}` });
  return append(reply.parts, { kind: 'text', id: nextId(reply.parts, 'text'), text });
}

export function replace(parts: readonly Part[], changed: Part): readonly Part[] {
  return parts.map((part) => (part.id === changed.id ? changed : part));
}

export function append(parts: readonly Part[], added: Part): readonly Part[] {
  return [...withoutWithdrawn(parts), added];
}
