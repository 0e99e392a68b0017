/** Markdown as words for a short preview. Its line breaks may be gone already, so no rule relies on them. */
export function withoutMarkup(markdown: string): string {
  return markdown
    .replace(/\|(?: ?:?-+:? ?\|)+|```\w*|(?<=^|\s)#{2,6} |^# /gm, ' ')
    .replace(/(?<=^|\s)\|(?:\s+\|)*(?=\s|$)/g, '·')
    .replace(/!?\[([^\]]*)\]\(https?:[^)]*\)/g, '$1')
    .replace(/(?<!\w)(\*\*|`)(\S.*?)\1/g, '$2')
    .replace(/^[\s·]+|[\s·]+$/g, '')
    .replace(/\s+/g, ' ');
}
