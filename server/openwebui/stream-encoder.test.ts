import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold, foldAll } from '../reply/fold.ts';
import { merge } from '../reply/merge.ts';
import { note } from '../reply/notes.ts';
import { emptyReply, type RunEvent } from '../reply/reply.ts';
import { liveEvents, runs, storedEvents } from '../reply/testing/runs.ts';
import { completionEncoder } from './completion-encoder.ts';
import { itemLister, itemsOf } from './items.ts';
import { dataLine, streamEncoder } from './stream-encoder.ts';
import { foldLines, messageText } from './testing/output.ts';

const options = { scope: 'r', resumed: false, earlier: [], continuing: false };
const text = (all: string, segment = 'a'): RunEvent => ({ type: 'text', segment, all });
// Open WebUI completes a message's status itself.
const withoutStatus = (items: object[]) => items.map((item) => ('role' in item ? { ...item, status: '' } : item));

test('a reader ends up with the whole reply, whichever states it skips and wherever it reconnects', async () => {
  const steps = fc.array(fc.constantFrom('read', 'read', 'skip', 'reconnect'), { minLength: 60, maxLength: 60 });
  await fc.assert(
    fc.property(runs, steps, fc.nat(60), (calls, reader, lostFrom) => {
      let [reply, encoder, output] = [emptyReply, streamEncoder(options), foldLines([], [])];
      for (const [index, event] of liveEvents(calls).slice(0, lostFrom).entries()) {
        reply = fold(reply, event);
        if (reader[index] === 'reconnect') encoder = streamEncoder({ ...options, resumed: true });
        if (reader[index] !== 'skip') output = foldLines(output, encoder.next(reply));
      }
      reply = fold(merge(reply, foldAll(emptyReply, storedEvents(calls))), { type: 'end', outcome: 'done' });
      expect(withoutStatus(foldLines(output, encoder.next(reply)))).toEqual(withoutStatus(itemsOf(reply, 'r')));
    }),
    { seed: 3, numRuns: 400 },
  );
});

test('a lister that remembers earlier states gives the same items as a new one', async () => {
  await fc.assert(
    fc.property(runs, fc.array(fc.boolean(), { minLength: 60, maxLength: 60 }), (calls, notes) => {
      const list = itemLister('r');
      let reply = emptyReply;
      for (const [index, event] of liveEvents(calls).entries()) {
        // A note can land before the text that grows.
        const early = { ...note(`n${index}`, 'Note'), afterId: reply.parts[0]?.id };
        reply = foldAll(reply, notes[index] ? [early, event] : [event]);
        if (index % 3 !== 1) expect(list(reply)).toEqual(itemsOf(reply, 'r'));
      }
    }),
    { seed: 4, numRuns: 200 },
  );
});

test('a card that changes before a growing text is sent again', () => {
  const encoder = streamEncoder(options);
  const reply = foldAll(emptyReply, [{ type: 'tool-start', id: 'c', name: 'exec', args: {} }, text('One')]);
  encoder.next(reply);
  expect(encoder.next(fold(reply, { type: 'tool-result', id: 'c', text: 'out', failed: false }))).toContainEqual(
    expect.objectContaining({ item: expect.objectContaining({ type: 'function_call_output' }) }),
  );
});

test('growing text costs one delta', () => {
  const encoder = streamEncoder(options);
  encoder.next(fold(emptyReply, text('One')));
  expect(encoder.next(fold(emptyReply, text('One two')))).toEqual([
    { type: 'response.output_text.delta', item_id: 'r:text-1', output_index: 0, content_index: 0, delta: ' two' },
  ]);
});

test('markup in a note stays text', () => {
  const lines = streamEncoder(options).next(fold(emptyReply, note('n', '![x](y) <details>\n$a$')));
  expect(messageText(foldLines([], lines))).toBe(String.raw`*!\[x](y) \<details\> \$a\$*`);
});

test('half a surrogate pair never reaches Open WebUI', () => {
  expect(dataLine({ delta: '👋'.slice(0, 1) })).toBe('data: {"delta":"\ufffd"}\n\n');
});

test('an API caller gets a retried text once if it is the same, and after the first if it is not', () => {
  const streamed = (...events: RunEvent[]) => {
    const encoder = completionEncoder('m', true);
    const lines = events.flatMap((_event, index) => encoder.next(foldAll(emptyReply, events.slice(0, index + 1))));
    return lines
      .map((line) => (line as { choices: { delta: { content: string } }[] }).choices[0]?.delta.content)
      .join('');
  };
  expect(streamed(text('It is'), { type: 'withdraw' }, text('It', 'b'), text('It is teal.', 'b'))).toBe('It is teal.');
  expect(streamed(text('It is'), { type: 'withdraw' }, text('Teal.', 'b'))).toBe('It is\n\nTeal.');
});
