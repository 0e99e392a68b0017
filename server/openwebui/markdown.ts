import type { Question } from '../reply/questions.ts';

/**
 * Open WebUI takes `\[…\]` and `\(…\)` for formulas. So a closing bracket stays as it is, and a word joiner parts a
 * backslash from the bracket after it. An underscore within a word means nothing.
 */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/\\(?=[\])])/g, '\\\u2060')
    .replace(/[\\`*[<>$~|&{]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
}

export const linkLabel = (text: string): string => `[${escapeMarkdown(text).replaceAll(']', '\\]')}]`;

/** At the start of a line, more things have a meaning. */
const escapeLine = (line: string): string =>
  escapeMarkdown(line.trim()).replace(/^(\d*)([#+=:-]|(?<=\d)[.)])/, (all, digits: string, sign: string) =>
    digits && !'.)'.includes(sign) ? all : `${digits}\\${sign}`,
  );

/** Questions for a reader who has no card. Options are numbered, so that a number can answer. */
export function questionsMarkdown(questions: readonly Question[]): string {
  const blocks = questions.flatMap(({ header, text, options, multiple }) => [
    header.trim() && `**${escapeMarkdown(header.trim())}**`,
    ...text.split('\n').map(escapeLine),
    options
      .map(({ label, description }, index) => {
        return `${index + 1}. ${escapeLine(description ? `${label} – ${description}` : label)}`;
      })
      .join('\n'),
    multiple && '*Choose one or more.*',
  ]);
  return blocks.filter(Boolean).join('\n\n');
}
