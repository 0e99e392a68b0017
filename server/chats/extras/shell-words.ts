export type Word = { text: string; quoted: boolean };

const HEREDOC = /<<-?[ \t]*['"\\]?([\w.-]+)['"]?/y;
const REDIRECTION = /\d?(?:&>>?|[<>]&|>[>|]|<<<|[<>])/y;
const COMMENT = /#.*/y;
const SINGLE_QUOTED = /'([^']*)'?/y;
const LINE = /.*\n?/y;
const SUBSTITUTION = /\$\(|`/y;
const DEEPEST_NESTING = 16;

/** Splits a script as a POSIX shell does, in one pass. Comments, redirections and here-documents are left out. */
export function wordsOfCommands(script: string): Word[][] {
  const commands: Word[][] = [];
  const heredocEnds: string[] = [];
  let at = 0;

  function take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = at;
    const match = token.exec(script);
    at += match?.[0].length ?? 0;
    return match;
  }

  function tookSubstitution(depth: number): boolean {
    const opener = depth < DEEPEST_NESTING && take(SUBSTITUTION);
    if (opener) readCommands(depth + 1, opener[0] === '`' ? '`' : ')');
    return Boolean(opener);
  }

  function readDoubleQuoted(depth: number): string {
    let text = '';
    while (at < script.length && script[at] !== '"') {
      if (tookSubstitution(depth)) continue;
      if (script[at] === '\\' && /["\\$`]/.test(script[at + 1] ?? '')) at += 1;
      text += script[at++];
    }
    at += 1;
    return text;
  }

  function skipHeredocs(): void {
    for (const end of heredocEnds.splice(0)) {
      let line = '';
      while (at < script.length && line.trim() !== end) line = take(LINE)?.[0] || (script[at++] ?? '');
    }
  }

  function readCommands(depth: number, closer?: string): void {
    let words: Word[] = [];
    let word: Word | undefined;
    let redirected = false;
    const add = (text: string, quoted = false): void => {
      word = { text: (word?.text ?? '') + text, quoted: quoted || word?.quoted === true };
    };
    const endWord = (): void => {
      if (!word) return;
      if (!redirected) words.push(word);
      [word, redirected] = [undefined, false];
    };
    const endCommand = (): void => {
      endWord();
      if (words.length > 0) commands.push(words);
      [words, redirected] = [[], false];
    };

    while (at < script.length && script[at] !== closer) {
      const character = script[at] ?? '';
      const heredocEnd = character === '<' && take(HEREDOC)?.[1];
      if (heredocEnd) heredocEnds.push(heredocEnd);
      else if (character === "'") add(take(SINGLE_QUOTED)?.[1] ?? '', true);
      else if (character === '#' && !word) take(COMMENT);
      else if (tookSubstitution(depth)) add('$()');
      else if (!(word && /\d/.test(character)) && take(REDIRECTION)) {
        endWord();
        redirected = true;
      } else {
        at += 1;
        if (character === '"') add(readDoubleQuoted(depth), true);
        else if (character === '\\') {
          const escaped = script[at++] ?? '';
          if (escaped !== '\n') add(escaped);
        } else if (';&|()\n'.includes(character)) endCommand();
        else if (/\s/.test(character)) endWord();
        else add(character);
        if (character === '\n') skipHeredocs();
        if (character === '(' && depth < DEEPEST_NESTING) readCommands(depth + 1, ')');
      }
    }
    at += 1;
    endCommand();
  }

  readCommands(0);
  return commands;
}
