import { expect, test } from 'vitest';
import { fold } from '../reply/fold.ts';
import { emptyReply } from '../reply/reply.ts';
import { clamp, refusedLevels } from './thinking-levels.ts';

test.each([
  ['ultra', 'off low high', 'high'],
  ['medium', 'high off low', 'low'],
  ['medium', 'off adaptive high', 'adaptive'],
  ['adaptive', 'off adaptive medium', 'adaptive'],
  ['off', 'high low', 'low'],
  ['high', 'off', 'off'],
  ['high', 'something-new', 'high'],
])('%s on a model with %s becomes %s', (asked, levels, sent) => {
  expect(clamp(asked, levels.split(' '))).toBe(sent);
});

const refusal = 'Thinking level "xhigh" is not supported for lab/gpt-5.2. Use one of: off, on.';
const said = (all: string) => fold(emptyReply, { type: 'whole-text', all });
const done = { type: 'end', outcome: 'done' } as const;

test('a refusal gives the real levels, as a reply or as an error', () => {
  const real = { model: 'lab/gpt-5.2', levels: ['off', 'low'] };
  expect(refusedLevels(said(refusal), done)).toEqual(real);
  expect(refusedLevels(emptyReply, { type: 'end', outcome: 'failed', error: `Error: ${refusal}` })).toEqual(real);
});

test("a model's own words are no refusal", () => {
  const usage = { inputTokens: 9, outputTokens: 9, contextTokens: 9 };
  expect(refusedLevels({ ...said(refusal), usage }, done)).toBeUndefined();
  expect(refusedLevels(said(`${refusal} That is what the log says.`), done)).toBeUndefined();
});
