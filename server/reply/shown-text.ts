/** Words with which an agent chooses to say nothing. */
const SENTINELS = ['NO_REPLY', 'no_reply', 'ANNOUNCE_SKIP', 'REPLY_SKIP', 'HEARTBEAT_OK'];
/** Each is followed by a fenced block that is meant for the agent only. */
const BLOCK_HEADINGS = ['Sender (untrusted metadata):', 'Conversation info (untrusted metadata):'];
const CONTEXT_OPENER = '<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>';
const CONTEXT_CLOSER = '<<<END_OPENCLAW_INTERNAL_CONTEXT>>>';
const HIDDEN_LINES = [...SENTINELS, ...BLOCK_HEADINGS, CONTEXT_OPENER];
const HIDDEN_WORDS = [...SENTINELS, 'MEDIA:'];

const SENTINEL = SENTINELS.join('|');
const ANY_MARKER = new RegExp(`${SENTINEL}|untrusted metadata|MEDIA:|<<<BEGIN_|\\[\\[ ?(?:reply_to|audio_as)`);
export const FENCE = /^\s*(`{3,}|~{3,})/;
/** Inline code comes first, so that whatever is inside it is passed over. */
const CODE_OR_HIDDEN = new RegExp(
  [
    /(?<code>`[^`]*`?)/.source,
    /MEDIA: ?(?<path>(?:(?!MEDIA:)[^\s`]){1,1024}\.\w{1,8})(?=\s|MEDIA:|$)/.source,
    // Delivery hints, which are for messaging channels.
    /\[\[ ?(?:reply_to_current|reply_to ?:[^\]]{0,100}|audio_as_voice) ?\]\] ?/.source,
    // A sentinel glued to the answer that came after all, or tacked on to a finished sentence.
    `^(?:${SENTINEL})(?=\\p{Lu})|(?<=[.!?]) (?:${SENTINEL})\\s*$`,
  ].join('|'),
  'gu',
);
const UNFINISHED_DIRECTIVE = /(?:MEDIA: ?\S{0,1040}|\[\[[^\]]{0,120}\]?|\[)$/;
const LONGEST_DIRECTIVE = 1050;

/**
 * An agent's text without what is meant for machines. Until it is `complete`, an ending that could still become such
 * a thing is held back, so what has been shown only ever grows.
 */
export function shownText(text: string, complete: boolean): string {
  return scan(complete ? text : withoutDoubtfulEnd(text)).shown;
}

export function mediaPathsIn(text: string): string[] {
  return scan(text).paths;
}

function withoutDoubtfulEnd(text: string): string {
  const lineStart = text.lastIndexOf('\n') + 1;
  const line = text.slice(lineStart).trim();
  if (HIDDEN_LINES.some((hidden) => hidden.startsWith(line)) || /^[`~]{1,2}$/.test(line))
    return text.slice(0, lineStart);
  const tailStart = Math.max(lineStart, text.length - LONGEST_DIRECTIVE);
  const tail = text.slice(tailStart);
  const word = tail.trimEnd().split(/\s/).at(-1) ?? '';
  const doubtfulWord =
    word && HIDDEN_WORDS.some((hidden) => hidden.startsWith(word)) ? tail.lastIndexOf(word) : undefined;
  const doubtful = UNFINISHED_DIRECTIVE.exec(tail)?.index ?? doubtfulWord;
  return doubtful === undefined ? text : text.slice(0, tailStart + doubtful);
}

function scan(text: string): { shown: string; paths: string[] } {
  if (!ANY_MARKER.test(text)) return { shown: text.trim(), paths: [] };
  const kept: string[] = [];
  const paths = new Set<string>();
  let block: { closer: string; hidden: boolean } | undefined;
  let afterHeading = false;
  let afterRemoval = false;
  for (const line of text.split('\n')) {
    const trimmed = line.trim();
    const closer = trimmed === CONTEXT_OPENER ? CONTEXT_CLOSER : FENCE.exec(line)?.[1];
    if (block) {
      if (!block.hidden) kept.push(line);
      if (trimmed.startsWith(block.closer)) block = undefined;
    } else if (closer) {
      block = { closer, hidden: afterHeading || closer === CONTEXT_CLOSER };
      if (!block.hidden) kept.push(line);
      [afterRemoval, afterHeading] = [block.hidden, false];
    } else if (trimmed === '') {
      if (!(afterRemoval && kept.at(-1)?.trim() === '')) kept.push(line);
    } else {
      const prose = line.replace(CODE_OR_HIDDEN, (_match, code: string | undefined, path: string | undefined) => {
        if (path) paths.add(path);
        return code ?? '';
      });
      afterHeading = BLOCK_HEADINGS.includes(prose.trim());
      afterRemoval = HIDDEN_LINES.includes(prose.trim()) || prose.trim() === '';
      if (!afterRemoval) kept.push(prose);
    }
  }
  return { shown: kept.join('\n').trim(), paths: [...paths] };
}
