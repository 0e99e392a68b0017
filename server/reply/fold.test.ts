import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cardOf } from './card.ts';
import { foldAll, textOf } from './fold.ts';
import { merge } from './merge.ts';
import { emptyReply, type RunEvent } from './reply.ts';
import { liveEvents, outline, runs, storedEvents } from './testing/runs.ts';

const replyOf = (...events: RunEvent[]) => foldAll(emptyReply, events);
const text = (all: string, segment = 'a'): RunEvent => ({ type: 'text', segment, all });
const call = (id: string): RunEvent => ({ type: 'tool-start', id, name: 'exec', args: {} });
const done: RunEvent = { type: 'end', outcome: 'done' };
const seeded = { seed: 7, numRuns: 600 };

test.each<[string, RunEvent[], string]>([
  [
    'a closing frame repeats the text',
    [text('One.'), call('1'), text('Two.', 'b'), { type: 'whole-text', all: 'One.\n\nTwo.' }],
    'One.\n\nTwo.',
  ],
  [
    'a closing frame has only the last segment',
    [text('Hi.'), call('1'), text('Hi.', 'b'), { type: 'whole-text', all: 'Hi.' }],
    'Hi.\n\nHi.',
  ],
  ['a closing frame finishes the text', [text('One'), { type: 'whole-text', all: 'One, two.' }], 'One, two.'],
  ['a closing frame is all there is', [{ type: 'whole-text', all: 'Only.' }], 'Only.'],
  [
    'a closing frame has half a preamble',
    [text('Lo'), { type: 'preamble', text: 'Looking.' }, call('1'), { type: 'whole-text', all: 'Lo' }],
    'Looking.',
  ],
  ['one segment spans a call', [text('Hi.'), call('1'), text('Hi.\n\nHi.')], 'Hi.\n\nHi.'],
  [
    'text comes as bare deltas',
    [
      { type: 'more-text', segment: 'a', text: 'ha' },
      { type: 'more-text', segment: 'a', text: ' ha' },
    ],
    'ha ha',
  ],
  ['a retry starts the text again', [text('A long start'), { type: 'withdraw' }, text('A', 'b')], 'A'],
  ['a retry never comes', [text('A long start'), { type: 'withdraw' }], 'A long start'],
  [
    'a restart loses streaming text',
    [text('Cut o'), { type: 'interrupted' }, text('Cut off, now whole.', 'b')],
    'Cut off, now whole.',
  ],
])('the text is shown once when %s', (_name, events, expected) => {
  expect(textOf(replyOf(...events, done))).toBe(expected);
});

test.each<[RunEvent, string]>([
  [done, '(no result -- the run ended first)'],
  [{ type: 'interrupted' }, '(interrupted -- the reply continues when the run resumes)'],
])('an open call is closed as failed by %j', (event, output) => {
  const [part] = replyOf(call('1'), event).parts;
  expect(part?.kind === 'tool' && cardOf(part)).toMatchObject({ name: 'exec ❌', output, failed: true });
});

test('half a sentinel stays hidden when the reply is stopped', () => {
  expect(textOf(replyOf(text('Done.\nNO_RE'), { type: 'end', outcome: 'stopped' }))).toBe('Done.');
});

test('a result without an id or without a start still gets a card', () => {
  const reply = replyOf(
    call('made-up'),
    { type: 'tool-result', name: 'exec', text: 'one', failed: false },
    { type: 'tool-result', id: 'x', text: 'two', failed: false },
  );
  expect(outline(reply)).toEqual(['exec {} → one', 'tool {} → two']);
});

test('any split of a text into frames gives the same reply', async () => {
  await fc.assert(
    fc.property(runs, (calls) => {
      const whole = (split: boolean) => calls.map((each) => ({ ...each, streamed: 99, cuts: split ? each.cuts : [] }));
      expect(outline(replyOf(...liveEvents(whole(true))))).toEqual(outline(replyOf(...liveEvents(whole(false)))));
    }),
    seeded,
  );
});

test('a reply folded live equals the one rebuilt from the transcript, but for line breaks that the Gateway dropped', async () => {
  await fc.assert(
    fc.property(runs, (calls) => {
      const [live, rebuilt] = [replyOf(...liveEvents(calls)), replyOf(...storedEvents(calls))];
      const flat = (lines: string[]) => lines.map((line) => line.replace(/\s+/g, ' '));
      expect(flat(outline(live))).toEqual(flat(outline(rebuilt)));
      expect(outline(merge(live, rebuilt))).toEqual(outline(rebuilt));
    }),
    seeded,
  );
});

test('the transcript fills in whatever was not heard, at the start or the end', async () => {
  await fc.assert(
    fc.property(runs, fc.nat(40), fc.boolean(), (calls, count, atStart) => {
      const events = liveEvents(calls);
      const rebuilt = replyOf(...storedEvents(calls));
      const heard = atStart
        ? liveEvents(calls).slice(liveEvents(calls.slice(0, (count % calls.length) + 1)).length)
        : events.slice(0, count);
      const filled = merge(replyOf(...heard.filter((event) => !atStart || event.type !== 'preamble')), rebuilt);
      expect(outline(filled)).toEqual(outline(rebuilt));
      expect(new Set(filled.parts.map((part) => part.id)).size).toBe(filled.parts.length);
    }),
    seeded,
  );
});

test('a transcript that lags takes nothing away', async () => {
  await fc.assert(
    fc.property(runs, fc.nat(20), (calls, count) => {
      const live = replyOf(...liveEvents(calls.map((each) => ({ ...each, streamed: 99 }))));
      expect(outline(merge(live, replyOf(...storedEvents(calls).slice(0, count))))).toEqual(outline(live));
    }),
    seeded,
  );
});

test('cut arguments are always valid JSON within the limit', async () => {
  const big = fc.oneof(
    fc.jsonValue(),
    fc.array(fc.string({ unit: 'binary', maxLength: 3000, size: 'max' }), { maxLength: 4 }),
    fc.array(fc.constant('"'), { minLength: 2000, maxLength: 3000 }),
  );
  await fc.assert(
    fc.property(fc.dictionary(fc.string(), big, { maxKeys: 4 }), (args) => {
      const { input } = cardOf({ kind: 'tool', id: '1', name: 'write', args });
      expect(input.length).toBeLessThanOrEqual(3000);
      expect(JSON.parse(input)).toBeTypeOf('object');
    }),
    { seed: 7, numRuns: 100 },
  );
});
