import { withMedia } from './media.ts';
import { nextId } from './parts.ts';
import type { Part, Reply, TextPart } from './reply.ts';
import { shownText } from './shown-text.ts';
import { squash, textAfter, withWholeText } from './text.ts';
import { isTool, rankOfResult } from './tools.ts';

type Worded = Extract<Part, { kind: 'text' | 'reasoning' }>;

const isWorded = (part: Part): part is Worded => part.kind === 'text' || part.kind === 'reasoning';
/** A streamed text may stop in the middle of something that was never meant to be shown. */
const wordsOf = (part: Worded, complete = true): string =>
  squash(part.kind === 'text' ? shownText(part.text, complete) : part.text);

const allWords = (parts: readonly Part[]): string =>
  parts.map((part) => (part.kind === 'text' ? wordsOf(part) : '')).join('');

/**
 * Fills a streamed reply's holes from the same reply rebuilt from the transcript. The transcript decides the order;
 * whatever it lacks keeps what streamed, and streamed parts keep their ids.
 */
export function merge(streamed: Reply, rebuilt: Reply): Reply {
  const stored = rebuilt.parts.filter((part) => part.kind !== 'media');
  const merged: Part[] = [];
  const addStored = (part: Part): void => {
    merged.push(isWorded(part) ? { ...part, id: nextId([...streamed.parts, ...merged], part.kind) } : part);
  };
  // Text that arrived in one piece after a gap can run across calls. A transcript with all of it knows where it belongs.
  const covered = allWords(stored).startsWith(allWords(streamed.parts));
  // Of a claude-cli run, only the closing row may be left, which has all the text and none of the calls.
  const [closer] = stored;
  const wasSplit = streamed.parts.some(isTool) && streamed.parts.filter((part) => part.kind === 'text').length > 1;
  if (covered && wasSplit && closer?.kind === 'text' && stored.length === 1) {
    const files = rebuilt.parts.filter((part) => part !== closer);
    return merge({ ...streamed, parts: withWholeText(streamed, closer.text) }, { ...rebuilt, parts: files });
  }
  let next = 0;
  let unmatched: Part[] = [];
  const flush = (until: number): void => {
    // Our notes came first. Anything else that the transcript lacks is newer than what it has.
    const notes = unmatched.findIndex((part) => part.kind !== 'note');
    merged.push(...unmatched.splice(0, notes < 0 ? unmatched.length : notes));
    stored.slice(next, until).forEach(addStored);
    merged.push(...unmatched);
    unmatched = [];
  };
  streamed.parts.forEach((part, position) => {
    const index = findTwin(part, stored, next, streamed.parts.slice(position + 1));
    const twin = stored[index];
    if (!twin) {
      if (!(covered && part.kind === 'text')) unmatched.push(part);
    } else if (index < next) {
      // Parallel calls can be stored in another order than they started in.
      merged[merged.findIndex((other) => other.id === part.id)] = combine(part, twin, covered);
    } else {
      flush(index);
      merged.push(combine(part, twin, covered));
      next = index + 1;
    }
  });
  const superseded = next < stored.length;
  unmatched = unmatched.filter((part) => !(superseded && part.kind === 'text' && part.withdrawn));
  flush(stored.length);

  const parts = rebuilt.parts
    .filter((part) => part.kind === 'media')
    .reduce(withMedia, withoutFilledIn(merged, streamed.parts, stored));
  const boundary = rebuilt.parts.findIndex((part) => part.id === rebuilt.resumedAfter);
  const resumedAfter = streamed.resumedAfter ?? (boundary < 0 ? undefined : merged[boundary]?.id);
  return { ...streamed, parts, resumedAfter, usage: rebuilt.usage ?? streamed.usage };
}

/** A run's whole text, heard after a gap, can begin with what the transcript has now put in front of it. */
function withoutFilledIn(merged: readonly Part[], streamed: readonly Part[], stored: readonly Part[]): readonly Part[] {
  const streamedIds = new Set(streamed.map(({ id }) => id));
  const filledIn: TextPart[] = [];
  return merged.map((part) => {
    if (part.kind !== 'text') return part;
    if (!streamedIds.has(part.id)) filledIn.push(part);
    if (!streamedIds.has(part.id) || part.segment !== undefined) return part;
    const text = textAfter(filledIn, part.text);
    if (!text || text === part.text) return part;
    const isRealRepeat = stored.some((other) => other.kind === 'text' && wordsOf(other) === wordsOf(part));
    return isRealRepeat ? part : { ...part, text };
  });
}

function findTwin(part: Part, stored: readonly Part[], from: number, later: readonly Part[]): number {
  if (part.kind === 'note' || part.kind === 'media') return -1;
  const sameId = isWorded(part) ? -1 : stored.findIndex((other) => other.id === part.id);
  if (sameId >= 0 || part.kind === 'tool') return sameId;
  const words = isWorded(part) ? wordsOf(part, false) : '';
  const laterIds = new Set(later.filter((other) => other.kind === 'tool').map((other) => other.id));
  // A part cannot move past a call that followed it.
  const limit = stored.findIndex((other, index) => index >= from && laterIds.has(other.id));
  const find = (alike: (other: string) => boolean): number =>
    stored.findIndex(
      (other, index) =>
        index >= from &&
        (limit < 0 || index < limit) &&
        other.kind === part.kind &&
        (!isWorded(other) || alike(wordsOf(other))),
    );
  const likenesses = [
    (other: string) => other === words,
    (other: string) => other.includes(words),
    (other: string) => words.includes(other),
  ];
  return likenesses.map(find).find((index) => index >= 0) ?? -1;
}

function combine(part: Part, twin: Part, covered: boolean): Part {
  if (part.kind === 'tool' && twin.kind === 'tool') {
    if (rankOfResult(twin) > rankOfResult(part)) return twin;
    return part.args === undefined ? { ...twin, result: part.result } : part;
  }
  if (part.kind === 'text' && twin.kind === 'text') {
    const behind = wordsOf(twin) !== wordsOf(part) && (covered || wordsOf(twin).includes(wordsOf(part, false)));
    const better = (part.withdrawn || part.rough) && wordsOf(twin) === wordsOf(part);
    return behind || better ? { ...twin, id: part.id, segment: part.segment } : part;
  }
  if (part.kind === 'reasoning' && twin.kind === 'reasoning') {
    return wordsOf(twin).length > wordsOf(part).length ? { ...part, text: twin.text } : part;
  }
  return part.kind === 'compaction' && twin.kind === 'compaction' && part.id !== twin.id
    ? { ...twin, id: part.id }
    : part;
}
