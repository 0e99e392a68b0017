import { readdirSync, readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutCommands } from './gateway/plain-text.ts';
import { parsePush } from './gateway/pushes.ts';
import { parseRow } from './gateway/rows.ts';
import { groupRuns } from './gateway/transcript.ts';
import { withoutPosing } from './openwebui/posing.ts';
import { dataLine, streamEncoder } from './openwebui/stream-encoder.ts';
import { foldAll } from './reply/fold.ts';
import { emptyReply, type RunEvent } from './reply/reply.ts';
import { mediaPathsIn, shownText } from './reply/shown-text.ts';
import { mutationsOf } from './testing/mutations.ts';

type Frame = { event: string; payload: { messages?: unknown[]; stream?: string } };

const folder = new URL('gateway/recordings/', import.meta.url);
const frames: Frame[] = readdirSync(folder)
  .filter((name) => name.endsWith('.jsonl'))
  .flatMap((name) => readFileSync(new URL(name, folder), 'utf8').trim().split('\n'))
  .map((line) => JSON.parse(line));

/** Takes the events all the way to the stream's lines, each of which has to be one line of JSON. */
function expectEncodable(events: RunEvent[]): void {
  const encoder = streamEncoder({ scope: 'reply', resumed: false, earlier: [], continuing: false });
  const running = foldAll(emptyReply, events);
  const lines = [running, foldAll(running, [{ type: 'end', outcome: 'done' }])].flatMap((reply) => encoder.next(reply));
  for (const line of lines) expect(dataLine(line)).toMatch(/^data: \{[^\n]*\}\n\n$/);
}

test('damaged Gateway frames, in any order, give a reply that can be shown', async () => {
  const live = frames.filter(({ event }) => event !== 'history');
  const kinds = Map.groupBy(live, ({ event, payload }) => `${event} ${payload.stream}`).values();
  const frame = fc.oneof(
    ...kinds.map((kind) =>
      fc.tuple(fc.constant(kind[0]?.event ?? ''), mutationsOf(kind.map(({ payload }) => payload))),
    ),
  );
  let understood = 0;
  const property = fc.property(fc.array(frame, { maxLength: 30, size: 'max' }), (received) => {
    const pushes = received.map(([event, payload]) => parsePush(event, payload));
    const events = pushes.flatMap((push) => (push?.kind === 'run' ? push.events : []));
    understood += events.length;
    expectEncodable(events);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
  expect(understood).toBeGreaterThan(500);
});

test('damaged transcript rows, in any order, give runs that can be shown', async () => {
  const row = mutationsOf(frames.flatMap(({ event, payload }) => (event === 'history' && payload.messages) || []));
  let understood = 0;
  const property = fc.property(fc.array(row, { maxLength: 20, size: 'max' }), (messages) => {
    const { runs } = groupRuns(messages.flatMap((message) => parseRow(message) ?? []));
    understood += runs.length;
    for (const run of runs) expectEncodable(run.events);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
  expect(understood).toBeGreaterThan(500);
});

const PIECES = [...'MEDIA: MEDIA:a.png / . .. a ` ``` [[ ]] NO_REPLY <details & \\ \ud800'.split(' '), ' ', '\n', '\r'];

test('a MEDIA: path is always a piece of the text, and short enough for a file system', async () => {
  const text = fc.array(fc.constantFrom(...PIECES), { maxLength: 30, size: 'max' }).map((parts) => parts.join(''));
  const property = fc.property(text, (said) => {
    for (const path of mediaPathsIn(said)) {
      expect(said).toContain(path);
      expect(path).toMatch(/^\S{1,1040}$/);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

// A pattern that backtracks would not get through these within the test's time limit.
test.each([...PIECES, ' /a', 'MEDIA:a.', 'MEDIA: ', '. ', '[[reply_to:'])(
  'half a megabyte of %j is read to its end',
  (piece) => {
    const text = `MEDIA:first.png\n${piece.repeat(500_000 / piece.length)}`;
    expect(mediaPathsIn(text)[0]).toBe('first.png');
    for (const complete of [false, true]) expect(withoutPosing(shownText(text, complete))).not.toContain('first.png');
    expect(withoutCommands(text).replaceAll('\u2060', '') === text).toBe(true);
  },
);
