import { type Word, wordsOfCommands } from './shell-words.ts';

/** Words that lead up to the command proper, each with those of its options that take a value. */
const LEAD_INS = new Map<string, string[]>([
  ...['!', '{', 'if', 'then', 'elif', 'else', 'while', 'until', 'do', 'time', 'exec', 'nohup', 'setsid'].map(
    (name): [string, string[]] => [name, []],
  ),
  ['env', ['-u', '-C']],
  ['nice', ['-n']],
  ['sudo', ['-u', '-g']],
  ['timeout', ['-k', '-s']],
  ['xvfb-run', ['-s', '-n', '-e', '-f']],
]);
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const OPTION_OR_DURATION = /^(-|[\d.]+[smhd]?$)/;
const SHELL = /^(ba|da|z)?sh$/;
const DEEPEST_SHELL = 4;

const programOf = (word: Word | undefined): string => word?.text.slice(word.text.lastIndexOf('/') + 1) ?? '';

/** The commands that a shell script runs, each from its command word on. A quoted argument is left empty. */
export function commandsIn(script: string, depth = 0): string[] {
  return wordsOfCommands(script).flatMap((all) => {
    const words = all.slice(commandWordAt(all));
    const inner = SHELL.test(programOf(words[0])) && words.find((_, at) => /^-\w*c$/.test(words[at - 1]?.text ?? ''));
    if (inner && depth < DEEPEST_SHELL) return commandsIn(inner.text, depth + 1);
    return words.map((word, at) => (isProse(word, words[at - 1]) ? '""' : word.text)).join(' ') || [];
  });
}

function commandWordAt(words: Word[]): number {
  let valued: string[] | undefined;
  for (let at = 0; at < words.length; at += 1) {
    const text = words[at]?.text ?? '';
    const leadIn = LEAD_INS.get(programOf(words[at]));
    if (leadIn) valued = leadIn;
    else if (valued?.includes(text)) at += 1;
    else if (!ASSIGNMENT.test(text) && !(valued && OPTION_OR_DURATION.test(text))) return at;
  }
  return words.length;
}

/** Quotes around the command word, or around a long option's one-word value, are only for the shell. */
function isProse({ text, quoted }: Word, before: Word | undefined): boolean {
  if (!quoted || !before) return false;
  return /\s/.test(text) || !(/^--\w/.test(before.text) || text.startsWith('--'));
}
