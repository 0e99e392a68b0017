import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { firstStep } from './command-step.ts';

test.each([
  ['cd /srv/app && python3 ci_wake.py 163', 'python3 ci_wake.py 163'],
  ['set -e\n# build it\nexport A=1; B="x y"\nmake all 2>&1 | tee log', 'make all 2>&1'],
  ["python3 - <<'EOF'\nprint(1)\nEOF", 'python3'],
  ['bash -lc "sleep 5; echo done"', 'bash -lc'],
  ['grep "a|b" notes.txt && echo found', 'grep "a|b" notes.txt'],
  ['curl \\\n  example.com &', 'curl example.com'],
  ['cd /srv', 'cd /srv'],
  ['', ''],
])('%j is named %j', (command, step) => {
  expect(firstStep(command)).toBe(step);
});

test('any command gives one short line', async () => {
  const command = fc.string({ unit: fc.constantFrom(...'a "\'\\\n;&|<>-c='), size: 'large' });
  await fc.assert(
    fc.property(command, (text) => /^[^\n]{0,100}$/.test(firstStep(text))),
    { seed: 1 },
  );
});
