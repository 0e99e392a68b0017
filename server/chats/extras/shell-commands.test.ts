import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandsIn } from './shell-commands.ts';

const seeded = { seed: 1, numRuns: 300 };

test.each([
  ['a 1; b && c || d | e & f\ng', ['a 1', 'b', 'c', 'd', 'e', 'f', 'g']],
  ['A=1 B="x y" sudo -u bob timeout -k 5 30s /bin/a 1', ['/bin/a 1']],
  ['xvfb-run -a -s "-screen 0 1x1x8" a', ['a']],
  ['if a; then b; else { c; }; fi', ['a', 'b', 'c', '}', 'fi']],
  ['a >out 2>&1 <in 1 &>all', ['a 1']],
  ['a \\\n 1 \\; b', ['a 1 ; b']],
  ['a x#y # ; b\nc', ['a x#y', 'c']],
  ['(a; b) && c "$(d 1)" `e`', ['a', 'b', 'd 1', 'e', 'c "" $()']],
  ["a <<-'END' | b\nc\n\tEND\nd <<< e", ['a', 'b', 'd']],
  ['bash -lc "a; b \\"c; d\\""', ['a', 'b ""']],
  ['"/my apps/a" "word" --with "word" --say \'two words\'', ['/my apps/a "" --with word --say ""']],
  ['a "never closed; b', ['a ""']],
])('%j runs %j', (script, commands) => {
  expect(commandsIn(script)).toEqual(commands);
});

const plainCommand = fc.stringMatching(/^x[a-z]{1,5}( [a-z./-]{1,5}){0,3}$/);
const anyText = fc.string({ unit: fc.constantFrom(...'ab;&|()<>#$`"\'\\\n =-', '$(', '<<a', 'sh -c ') });

test('commands come back whatever joins them and leads up to them', async () => {
  const step = fc.tuple(
    fc.constantFrom('', 'A=1 ', 'env A="b; c" ', 'nohup ', 'timeout 5 '),
    plainCommand,
    fc.constantFrom('', ' >log', ' 2>&1'),
    fc.constantFrom(';', ' && ', '||', ' | ', ' & ', '\n', '\r\n'),
  );
  await fc.assert(
    fc.property(fc.array(step), (steps) => {
      expect(commandsIn(steps.flat().join(''))).toEqual(steps.map(([, command]) => command));
    }),
    seeded,
  );
});

test('no text that is quoted, commented out or in a here-document is a command', async () => {
  await fc.assert(
    fc.property(anyText, (text) => {
      expect(commandsIn(`say '${text.replaceAll("'", `'\\''`)}'; next`)).toEqual(['say ""', 'next']);
      expect(commandsIn(`say "${text.replace(/["\\$`]/g, '\\$&')}"; next`)).toEqual(['say ""', 'next']);
      expect(commandsIn(`say # ${text.replaceAll('\n', '')}\nnext`)).toEqual(['say', 'next']);
      expect(commandsIn(`say <<'END'\n${text}\nEND\nnext`)).toEqual(['say', 'next']);
    }),
    seeded,
  );
});

test('what comes after a command never changes it, however broken or deep', async () => {
  await fc.assert(
    fc.property(plainCommand, anyText, (command, rest) => {
      expect(commandsIn(`${command}\n${rest}`)[0]).toBe(command);
    }),
    { ...seeded, examples: ['(', '$(', '"$(', '<<a '].map((opener): [string, string] => ['a', opener.repeat(30_000)]) },
  );
});
