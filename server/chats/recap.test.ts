import { expect, test } from 'vitest';
import { WITHDRAWN } from './finish.ts';
import { passedOn } from './recap.ts';

test.each([
  ['refused by a filter', ['One', 'Yes', 'Refused', ''], false, ['One', 'Yes', '', '']],
  ['refused further up', ['Refused', '', 'Two', 'Yes'], true, ['', '', 'Two', 'Yes']],
  ['stopped before it was sent', ['One', 'Yes', 'Stopped', `*${WITHDRAWN}*`], true, ['One', 'Yes', '', '']],
  ['answered with cards alone', ['One', ''], true, ['One', '']],
])('what the agent may hear of a message that was %s', (_case, texts, lastReachedUs, kept) => {
  const history = texts.map((text, index) => ({ role: index % 2 ? ('assistant' as const) : ('user' as const), text }));
  expect(passedOn(history, lastReachedUs).map(({ text }) => text)).toEqual(kept);
});
