import { expect, test } from 'vitest';
import { foldAll, textOf } from '../reply/fold.ts';
import { emptyReply } from '../reply/reply.ts';
import { faultOfConnectError } from './link-fault.ts';
import { parsePush } from './pushes.ts';
import { groupRuns, rowsOfPage } from './transcript.ts';

// These frames are written by hand, in the shapes of OpenClaw 2026.10 and 2026.11.

const runsIn = (messages: object[]) => groupRuns(rowsOfPage({ messages })).runs;
const repliesIn = (messages: object[]) => runsIn(messages).map((run) => foldAll(emptyReply, run.events));
const prompt = { role: 'user', content: 'Hi', idempotencyKey: 'run:user' };
const said = (content: unknown, more = {}) => ({ role: 'assistant', content, stopReason: 'stop', ...more });
const ofRun = { __openclaw: { runId: 'run' } };

const result = { content: [{ type: 'text', text: 'Found.' }] };
const nested = { name: 'web_search', toolCallId: 'inner', parentToolCallId: 'outer' };
const innerCall = [
  { phase: 'start', ...nested, args: { query: 'claws' } },
  { phase: 'result', ...nested, result },
];

test.each([
  ['tool_call', innerCall],
  ['dispatch_action', innerCall],
  ['dispatch_action', []],
])('a tool reached through %s has one card, under its own name (%#)', (name, inner) => {
  const frames = [
    { phase: 'start', name, toolCallId: 'outer', args: { id: 'openclaw:core:web_search', args: { query: 'claws' } } },
    ...inner,
    { phase: 'result', toolCallId: 'outer', result: { tool: 'web_search', result } },
  ];
  const pushes = frames.map((data) => parsePush('agent', { sessionKey: 'key', runId: 'run', stream: 'tool', data }));
  const events = pushes.flatMap((push) => (push?.kind === 'run' ? push.events : []));

  expect(foldAll(emptyReply, events).parts).toMatchObject([
    { name: 'web_search', args: { query: 'claws' }, result: { text: 'Found.', outcome: 'ok' } },
  ]);
});

test("an automation's prompt is no reply, although its role is `assistant`", () => {
  const wake = said('[cron:job] Remind me', { provenance: {}, __openclaw: { idempotencyKey: 'run:user' } });

  expect(repliesIn([wake, said('Stretch.', ofRun)]).map(textOf)).toEqual(['Stretch.']);
});

test.each([
  { key: 'run:assistant-media', text: [{ type: 'text', text: 'Here.' }] },
  { key: 'run:assistant-media:2', text: [] },
])("the row $key adds its file to the run's reply, and no text", ({ key, text }) => {
  const files = said([...text, { type: 'image', url: '/media/1', alt: 'chart.png' }], { idempotencyKey: key });

  expect(repliesIn([prompt, said('Here.', ofRun), files])).toMatchObject([
    { parts: [{ text: 'Here.' }, { name: 'chart.png', storedAt: '/media/1' }] },
  ]);
});

const sent = (id: string) => said('Sent.', { idempotencyKey: `run:message-tool:print:${id}` });

test.each([
  { rows: [sent('a'), sent('b')], text: 'Sent.' },
  { rows: [sent('a'), said('Sent.', ofRun)], text: 'Sent.' },
  { rows: [said('Sent.', ofRun), sent('a')], text: 'Sent.' },
  { rows: [sent('a'), said('And more.', ofRun)], text: 'Sent.\n\nAnd more.' },
  { rows: [said('Sent.', ofRun), said('Sent.', ofRun)], text: 'Sent.\n\nSent.' },
])("only the `message` tool's text is taken for a copy (%#)", ({ rows, text }) => {
  expect(repliesIn([prompt, ...rows]).map(textOf)).toEqual([text]);
});

test.each([
  { usage: { input: 900, output: 5, contextUsage: { promptTokens: 300 } }, contextTokens: 300 },
  { usage: { input: 10, cacheRead: 200, cacheWrite: 30, output: 5 }, contextTokens: 240 },
  { usage: { totalTokens: 105, output: 5 }, contextTokens: 100 },
])('$usage filled $contextTokens tokens of the context', ({ usage, contextTokens }) => {
  expect(repliesIn([said('Hi.', { ...ofRun, usage })])).toMatchObject([{ usage: { contextTokens } }]);
});

test('a Gateway that refuses connections while it starts counts as down, so messages wait for it', () => {
  const refusal = { gatewayCode: 'UNAVAILABLE', retryable: true, details: { reason: 'startup-sidecars' } };

  expect(faultOfConnectError(Object.assign(new Error('Starting'), refusal), 'ws://gateway').kind).toBe('down');
});
