import { Script } from 'node:vm';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { compilePattern } from './pattern.ts';

const r = String.raw;

// Each result is what Python's re.search gives.
test.each([
  [r`https://\S+/control/\w+`, 'see https://a.example/control/x1.', 'https://a.example/control/x1'],
  ['(?i)abc', 'xABC', 'ABC'],
  ['a(?i:b)c', 'aBC aBc', 'aBc'],
  ['(?i)a(?-i:b)', 'AB Ab', 'Ab'],
  ['(?s)a.b', 'a\nb', 'a\nb'],
  ['(?m)^b$', 'a\nb\nc', 'b'],
  [r`(?m)\Ab`, 'a\nb', undefined],
  ['a$', 'a\n', 'a'],
  [r`a\Z`, 'a\n', undefined],
  ['(?x) a \\  b # not [ this\n [ #]', 'a b#', 'a b#'],
  ['(?x: a b ) c', 'ab c', 'ab c'],
  [r`(?P<quote>['"]).*?(?P=quote)`, `say "it's" now`, `"it's"`],
  [r`(\w)\1`, 'hello', 'll'],
  [r`(?<=id=)\d+(?!\d|px)`, 'id=12px id=34', '34'],
  ['ab{,2}(?#few)', 'abbb', 'abb'],
  ['[]a]+[^]]', ']a]b', ']a]b'],
  [r`[$(]\$\-\:`, '($-:', '($-:'],
  [r`\U0001F600+`, '😀😀', '😀😀'],
])('%j in %j finds %j', (python, text, found) => {
  expect(compilePattern(python).find(text)).toBe(found);
});

test.each(['(a', '[a', 'a\\', '*', 'a++', '(?>a)', r`\N{DASH}`])('%j is refused', (python) => {
  expect(() => compilePattern(python)).toThrow(SyntaxError);
});

test('gives up on a search that would never end, however many follow', () => {
  const pattern = compilePattern('^(a+)+$');
  const found = Array.from({ length: 5000 }, () => pattern.find(`${'a'.repeat(100)}!`));
  expect(new Set(found)).toEqual(new Set([undefined]));
  expect(compilePattern('a+').find('baa')).toBe('aa');
});

test('a search whose time passed while the process stood still is made again', () => {
  using _stalled = vi.spyOn(Script.prototype, 'runInContext').mockImplementationOnce(() => {
    throw new Error('Script execution timed out');
  });
  expect(compilePattern('a+').find('baa')).toBe('aa');
});

test('any text, escaped as Python does, finds itself with or without the verbose flag', async () => {
  await fc.assert(
    fc.property(fc.string({ minLength: 1 }), fc.constantFrom('', '(?x)'), (text, flag) => {
      const escaped = text.replace(/[()[\]{}?*+\-|^$\\.&~# ]/g, '\\$&');
      expect(compilePattern(flag + escaped).find(`\n${text}\n`)).toBe(text);
    }),
    { seed: 1, numRuns: 300 },
  );
});
