import { expect, test } from 'vitest';
import { backgroundAgentsLine } from './agents.ts';
import { fold, foldAll } from './fold.ts';
import { emptyReply } from './reply.ts';

const replyWith = (...results: [name: string, text: string][]) =>
  foldAll(
    emptyReply,
    results.map(([name, text], position) => ({ type: 'tool-result', id: `${position}`, name, text, failed: false })),
  );
const launched = 'Async agent launched successfully.';

test('the line counts the background agents of a reply, until it ends', () => {
  const two = replyWith(['Agent', launched], ['agent', launched]);
  expect(backgroundAgentsLine(replyWith(['Agent', 'Done.'], ['exec', launched]))).toBeUndefined();
  expect(backgroundAgentsLine(replyWith(['Agent', launched]))).toBe('1 agent is working in the background');
  expect(backgroundAgentsLine(two)).toBe('2 agents are working in the background');
  expect(backgroundAgentsLine(fold(two, { type: 'end', outcome: 'done' }))).toBeUndefined();
});
