/** Words with which an agent chooses to say nothing. */
const SENTINELS = ['NO_REPLY', 'no_reply', 'ANNOUNCE_SKIP', 'REPLY_SKIP', 'HEARTBEAT_OK'];
/** Each is followed by a fenced block that is meant for the agent only. */
const BLOCK_HEADINGS = ['Sender (untrusted metadata):', 'Conversation info (untrusted metadata):'];
const HIDDEN_LINES = [...SENTINELS, ...BLOCK_HEADINGS];

const ANY_MARKER = /NO_REPLY|no_reply|_SKIP|HEARTBEAT_OK|untrusted metadata|MEDIA:/;
const FENCE = /^\s*(`{3,}|~{3,})/;
/** Inline code is matched first, so that a directive inside it is passed over. */
const CODE_OR_DIRECTIVE = /`[^`]*`?|MEDIA: ?((?:(?!MEDIA:)[^\s`]){1,1024}\.\w{1,8})(?=\s|MEDIA:|$)/g;
const UNFINISHED_DIRECTIVE = /(?:MEDIA: ?\S{0,2048}|(?<!\S)(?:MEDIA|MEDI|MED|ME|M))$/;
const LONGEST_DIRECTIVE = 2060;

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
  const end = Math.max(lineStart, text.length - LONGEST_DIRECTIVE);
  const directive = UNFINISHED_DIRECTIVE.exec(text.slice(end));
  return directive ? withoutDoubtfulEnd(text.slice(0, end + directive.index)) : text;
}

function scan(text: string): { shown: string; paths: string[] } {
  if (!ANY_MARKER.test(text)) return { shown: text.trim(), paths: [] };
  const kept: string[] = [];
  const paths = new Set<string>();
  let fence: { marker: string; hidden: boolean } | undefined;
  let afterHeading = false;
  let afterRemoval = false;
  for (const line of text.split('\n')) {
    const trimmed = line.trim();
    const marker = FENCE.exec(line)?.[1];
    if (fence) {
      if (!fence.hidden) kept.push(line);
      if (marker?.startsWith(fence.marker)) fence = undefined;
    } else if (marker) {
      fence = { marker, hidden: afterHeading };
      if (!afterHeading) kept.push(line);
      [afterRemoval, afterHeading] = [afterHeading, false];
    } else if (trimmed === '') {
      if (!(afterRemoval && kept.at(-1)?.trim() === '')) kept.push(line);
    } else {
      const prose = line.replace(CODE_OR_DIRECTIVE, (match, path: string | undefined) => {
        if (path) paths.add(path);
        return path ? '' : match;
      });
      afterHeading = BLOCK_HEADINGS.includes(prose.trim());
      afterRemoval = HIDDEN_LINES.includes(prose.trim()) || prose.trim() === '';
      if (!afterRemoval) kept.push(prose);
    }
  }
  return { shown: kept.join('\n').trim(), paths: [...paths] };
}
