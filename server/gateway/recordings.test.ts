import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { cardOf } from '../reply/card.ts';
import { foldAll, textOf } from '../reply/fold.ts';
import { merge } from '../reply/merge.ts';
import { emptyReply, type Reply } from '../reply/reply.ts';
import { shownText } from '../reply/shown-text.ts';
import { startsBlank } from './cli-memory.ts';
import type { GatewayLink } from './link.ts';
import { parsePush } from './pushes.ts';
import { groupRuns, rowsOfPage } from './transcript.ts';

/** Frames of the real Gateway 2026.9.6. `history` stands for an answer to `chat.history`. */
function framesOf(recording: string): { event: string; payload: unknown }[] {
  const lines = readFileSync(new URL(`recordings/${recording}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => JSON.parse(line));
}

function heard(recording: string, runId: string): Reply {
  const pushes = framesOf(recording).map(({ event, payload }) => parsePush(event, payload));
  const events = pushes.flatMap((push) => (push?.kind === 'run' && push.runId === runId ? push.events : []));
  return foldAll(emptyReply, events.slice(0, events.findIndex((event) => event.type === 'end') + 1 || undefined));
}

function history(recording: string, reading: number): unknown {
  return framesOf(recording)
    .filter(({ event }) => event === 'history')
    .at(reading)?.payload;
}

function storedRuns(recording: string, reading = -1) {
  return groupRuns(rowsOfPage(history(recording, reading))).runs;
}

function stored(recording: string, runId: string): Reply {
  return foldAll(emptyReply, storedRuns(recording).find((run) => run.id === runId)?.events ?? []);
}

function outline({ parts }: Reply): string[] {
  return parts.flatMap((part) => {
    if (part.kind === 'text') return shownText(part.text, true) || [];
    if (part.kind === 'tool') return `${cardOf(part).name} → ${cardOf(part).output?.split('\n').at(-1)}`;
    return part.kind === 'reasoning' ? `(${part.text})` : part.kind === 'media' ? `file ${part.name}` : part.kind;
  });
}

test.each([
  {
    recording: 'tools',
    runId: 'run-07106b3c',
    state: 'done',
    parts: [
      'Let me check.',
      'exec → two',
      'read ❌ → }',
      'Let me check.',
      'exec ❌ → (Command exited with code 2)',
      'All three ran.',
    ],
  },
  { recording: 'abort', runId: 'run-e3ff1046', state: 'stopped', parts: ['w1 w2'] },
  {
    recording: 'abort',
    runId: 'run-eecde5ea',
    state: 'stopped',
    parts: ['Let me check.', 'exec ❌ → (no result -- the run ended first)'],
  },
  { recording: 'provider-error', runId: 'run-bf89c30c', state: 'failed', parts: [] },
  { recording: 'provider-retry', runId: 'run-2ae6025c', state: 'failed', parts: ['This reply will be cut'] },
  { recording: 'no-reply', runId: 'run-35d3e876', state: 'done', parts: ['exec → (no output)'] },
  { recording: 'no-reply', runId: 'run-f36ac5ff', state: 'done', parts: [] },
  { recording: 'no-reply', runId: 'run-48da3e8f', state: 'done', parts: ['Answered on retry.'] },
  {
    recording: 'subagent-no-reply',
    runId: 'run-d0fb1eb7',
    state: 'done',
    parts: ['🤖 Researcher → Started: Researcher', 'Spawned.'],
  },
  {
    recording: 'media',
    runId: 'run-f55665ba',
    state: 'done',
    parts: ['Here is the chart.\nThat is all.', 'file chart.png', 'file report.csv', 'file missing.png'],
  },
  { recording: 'cli-media', runId: 'misc-4', state: 'done', parts: ['Here.\nDone.', 'file rt.csv'] },
  { recording: 'cli-media', runId: 'misc-13', state: 'failed', parts: [] },
  {
    recording: 'reasoning',
    runId: 'run-f0c8c01c',
    state: 'done',
    parts: ['(First I weigh the question, then I decide.)', expect.stringMatching(/^The answer is 42\.( Yes\.){20}$/)],
  },
  {
    recording: 'reasoning',
    runId: 'run-6d4ad11f',
    state: 'done',
    parts: [expect.stringMatching(/^Thinking level "xhigh" is not/)],
  },
])(
  '$recording $runId is the same heard live, read from the transcript, and both',
  ({ recording, runId, state, parts }) => {
    const [live, rebuilt] = [heard(recording, runId), stored(recording, runId)];

    expect({ state: live.state, parts: outline(live) }).toEqual({ state, parts });
    expect(outline(rebuilt)).toEqual(parts);
    expect(outline(merge(live, rebuilt))).toEqual(parts);
  },
);

test("a failure carries the provider's own words", () => {
  expect(heard('provider-error', 'run-bf89c30c').error).toBe(
    'LLM request failed: provider rejected the request schema or tool payload. (400 Scripted provider failure 400)',
  );
});

test('a compaction between two runs belongs to the second, with its sizes', () => {
  expect(stored('compact-midrun', 'run-d9c93ed2').parts).toMatchObject([
    { kind: 'compaction', state: 'done', tokensBefore: 126_020, tokensAfter: 17_140 },
    { kind: 'text', text: 'Straight after.' },
  ]);
});

test.each(['restart-kill9', 'restart-rpc'])('%s leaves an open run, and then a recovery', (recording) => {
  const [cut, recovery] = storedRuns(recording);

  expect(cut).toMatchObject({ closed: false, prompt: { recovery: false } });
  expect(recovery).toMatchObject({ closed: true, prompt: { recovery: true } });
});

test.each([
  { recording: 'cli-agent', reading: -1, texts: ['Asking.\n\nOn it.\n\nIt found 7.'] },
  { recording: 'cli-automation', reading: 0, texts: ['Hi.', 'Look.\n\nStretch.'] },
  { recording: 'cli-killed', reading: 0, texts: ['Hi.', 'Looking.'] },
  { recording: 'cli-sessions-send', reading: -1, texts: ['Hi.', '', 'Pong.'] },
])("$recording: Claude Code's own rows start no run, and the closing row adds no text", (given) => {
  const runs = storedRuns(given.recording, given.reading);

  expect(runs.map((run) => textOf(foldAll(emptyReply, run.events)))).toEqual(given.texts);
  expect(runs.filter((run) => !run.prompt?.key)).toEqual([]);
});

test('a claude-cli run of which only the closing row is left keeps its text around its cards', () => {
  const { id = '', events = [] } = storedRuns('cli-automation')[1] ?? {};
  const closer = foldAll(emptyReply, events);

  expect(outline(closer)).toEqual(['Look.\n\nStretch.']);
  expect(outline(merge(heard('cli-automation', id), closer))).toEqual(['Look.', 'Bash → tick', 'Stretch.']);
});

test('a claude-cli run that says only a sentinel has not failed', () => {
  const pushes = framesOf('cli-media').map(({ event, payload }) => parsePush(event, payload));
  const events = pushes.flatMap((push) => (push?.kind === 'run' && push.runId === 'misc-10' ? push.events : []));

  expect(events.filter((event) => event.type === 'end')).toMatchObject([{ outcome: 'done' }, { outcome: 'done' }]);
});

test.each([
  { after: 'a turn', recording: 'cli-agent', reading: -1, blank: false },
  { after: 'an error of the model', recording: 'cli-media', reading: -1, blank: false },
  { after: "another session's message", recording: 'cli-sessions-send', reading: -1, blank: false },
  { after: 'an automation', recording: 'cli-automation', reading: 0, blank: true },
  { after: 'a call that never returned', recording: 'cli-killed', reading: 0, blank: true },
  { after: 'a resumed turn', recording: 'cli-killed', reading: -1, blank: true },
])('after $after, Claude Code lacks the chat: $blank', async ({ recording, reading, blank }) => {
  const request: GatewayLink['request'] = async (_method, _params, schema) => schema.parse(history(recording, reading));

  expect(await startsBlank({ request }, 'key', (runId) => runId === 'kill-12')).toBe(blank);
});

test('a run that yielded to its sub-agent is closed, and the announcement is another', () => {
  expect(storedRuns('subagent-yield')).toMatchObject([
    { id: 'run-785a321e', closed: true },
    { id: expect.stringMatching(/^announce:/), closed: true },
  ]);
});
