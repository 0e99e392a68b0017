/** One piece of a Python pattern, in the order that they are tried. */
const TOKEN = new RegExp(
  [
    /\\U[\da-fA-F]{8}|\\N\{|\\./,
    /\[\^?\]?(?:\\.|[^\]\\])*\]/,
    /\(\?#[^)]*\)|\(\?P=\w+\)|\(\?P<|\(\?[aimsux]*(?:-[imsx]+)?[:)]/,
    /\{,\d*\}|./,
  ]
    .map(({ source }) => source)
    .join('|'),
  'sy',
);
const FLAG_GROUP = /^\(\?([aimsux]*)(?:-([imsx]+))?([:)])$/;
const END_OF_TEXT = '(?![^])';
const SPELLINGS: Record<string, string> = {
  '\\A': '(?<![^])',
  '\\Z': END_OF_TEXT,
  '\\z': END_OF_TEXT,
  '\\a': '\\x07',
  '(?P<': '(?<',
  // Python's $ also matches before a final line break.
  $: `(?:$|(?=\\n${END_OF_TEXT}))`,
};

const sharedFlags = (flags: string): string => [...new Set(flags.replace(/[aux]/g, ''))].join('');

function respell(token: string): string {
  if (token === '\\N{') throw new SyntaxError('write the character itself, not \\N{...}');
  if (/^\\U./.test(token)) return `(?:${RegExp.escape(String.fromCodePoint(Number.parseInt(token.slice(2), 16)))})`;
  if (token.startsWith('(?#')) return '';
  if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`;
  if (token.startsWith('{,')) return `{0${token.slice(1)}`;
  if (token.startsWith('[')) return token.replace(/^\[(\^?)\]/, '[$1\\]');
  return SPELLINGS[token] ?? token;
}

/** Compiles a pattern in the syntax of Python's `re`. Throws a SyntaxError for one that it cannot. */
export function pythonRegExp(python: string, initialFlags = ''): RegExp {
  let source = '';
  let flags = initialFlags;
  /** For the whole pattern and each open group: whether spaces and comments are ignored in it. */
  const verbose = [false];
  for (let at = 0; at < python.length; ) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(python)?.[0] ?? '';
    at += token.length;
    const isVerbose = verbose.at(-1) === true;
    const [, on, off = '', closer] = FLAG_GROUP.exec(token) ?? [];
    if (on !== undefined && closer === ')') {
      flags += on;
      verbose[verbose.length - 1] = isVerbose || on.includes('x');
    } else if (on !== undefined) {
      verbose.push(on.includes('x') || (isVerbose && !off.includes('x')));
      source += `(?${sharedFlags(on)}${sharedFlags(off) && `-${sharedFlags(off)}`}:`;
    } else if (isVerbose && token === '#') {
      at = `${python}\n`.indexOf('\n', at);
    } else if (!isVerbose || token.trim() !== '') {
      if (token === '(' || token === '(?P<') verbose.push(isVerbose);
      if (token === ')' && verbose.length > 1) verbose.pop();
      source += respell(token);
    }
  }
  return new RegExp(source, sharedFlags(flags));
}
