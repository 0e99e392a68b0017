import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldAll } from './fold.ts';
import { merge } from './merge.ts';
import { emptyReply, type Reply, type RunEvent } from './reply.ts';

const call = { type: 'tool-start', id: 'call', name: 'exec', args: {} } as RunEvent;
const paragraph = (text: string): RunEvent => ({ type: 'paragraph', text });
const outline = ({ parts }: Reply) => parts.map((part) => (part.kind === 'text' ? part.text : part.kind));

test('a run that is joined near its end has each text once, however its frames and the reads of its rows interleave', async () => {
  const whole: RunEvent = { type: 'whole-text', all: 'Start\n\nEnd' };
  const streamed: RunEvent = { type: 'text', segment: 'second', all: 'End' };
  const rows = [paragraph('Start'), call, paragraph('End')];
  const read = (reply: Reply, count: number) => merge(reply, foldAll(emptyReply, rows.slice(0, count)));
  const heard = fc.subarray([call, streamed, whole]);
  await fc.assert(
    fc.property(heard, fc.nat(3), fc.subarray([whole]), (before, stored, after) => {
      const joined = read(foldAll(emptyReply, before), stored);
      expect(outline(read(foldAll(joined, after), 3))).toEqual(['Start', 'tool', 'End']);
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('a text that really repeats an earlier one stays whole', () => {
  const again = [call, paragraph('Start\n\nEnd')];
  const merged = merge(foldAll(emptyReply, again), foldAll(emptyReply, [paragraph('Start'), ...again]));
  expect(outline(merged)).toEqual(['Start', 'tool', 'Start\n\nEnd']);
});
