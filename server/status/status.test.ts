import { expect, onTestFinished, test, vi } from 'vitest';
import { call, chatId, never, sessionKey, statusWith } from './testing/harness.ts';

const session = { key: sessionKey, totalTokens: 1000, contextTokens: 8000, createdAt: Number.MAX_SAFE_INTEGER };
const quiet = {
  'sessions.describe': () => ({ session }),
  'sessions.list': () => ({ sessions: [] }),
  'cron.list': () => ({ jobs: [] }),
};
const child = (name: string, more = {}) => ({ key: name, label: name, spawnedBy: sessionKey, status: 'done', ...more });
const end = { type: 'end', outcome: 'done' } as const;

test('a hanging or failing source shows in its own section only', async () => {
  const { watch } = statusWith({
    ...quiet,
    'usage.status': never,
    'tasks.list': never,
    'sessions.usage.timeseries': () => Promise.reject(new Error('disk full')),
  });
  const [limits, cost, background, context, subagents] = (
    ['limits', 'cost', 'background', 'context', 'subagents'] as const
  ).map((name) => watch({ name }));

  expect(await limits()).toBeUndefined();
  expect(await cost()).toMatchObject({ type: 'problem', text: 'disk full' });
  expect(await background()).toMatchObject({ items: [], pending: true });
  expect(await context()).toMatchObject({ used: 1000, window: 8000 });
  expect(await subagents()).toMatchObject({ total: 0 });
});

test('a hanging Context holds up no section that does not need its answer', async () => {
  const { watch } = statusWith({
    ...quiet,
    'sessions.describe': never,
    'sessions.usage.timeseries': () => ({ points: [{ cumulativeTokens: 5, cumulativeCost: 1 }] }),
  });
  expect(await watch({ name: 'context' })()).toBeUndefined();
  expect(await watch({ name: 'subagents' })()).toMatchObject({ total: 0 });
  expect(await watch({ name: 'cost' })()).toMatchObject({ chat: { tokens: 5, dollars: 1 } });
});

test('each source is read once for an open dialog, and none for a closed one', async () => {
  const { watch, pushRow, requests, leave, link } = statusWith({
    ...quiet,
    'usage.status': () => ({ providers: [] }),
    'tasks.list': () => ({ tasks: [] }),
  });
  const summary = watch({ name: 'chat' });
  pushRow(session);
  pushRow(child('worker', { status: 'running' }));
  expect(await summary()).toMatchObject({ running: 1, context: { used: 1000 } });
  pushRow(child('worker'));
  expect(await summary()).toMatchObject({ running: 0 });
  expect(requests).toEqual([]);

  await Promise.all((['context', 'limits', 'background', 'subagents'] as const).map((name) => watch({ name })()));
  const once = ['cron.list', 'sessions.describe', 'sessions.list', 'tasks.list', 'usage.status'];
  expect(requests.toSorted()).toEqual(once);

  leave();
  pushRow(session);
  link.emit('gap');
  expect(requests).toHaveLength(once.length);
});

test('an end that was missed during a gap is found, so the count comes down', async () => {
  const { watch, pushRow, link } = statusWith({ 'sessions.describe': () => ({ session: null }) });
  const summary = watch({ name: 'chat' });
  pushRow(child('worker', { status: 'running' }));
  expect(await summary()).toMatchObject({ running: 1 });
  link.emit('gap');
  expect(await summary()).toMatchObject({ running: 0 });
});

test('children from before our store are read in once, and the newest 20 are listed', async () => {
  const older = Array.from({ length: 23 }, (_, n) => child(`child-${n}`, { createdAt: n + 1 }));
  const { watch, requests } = statusWith({
    'sessions.describe': () => ({ session: { ...session, createdAt: 1 } }),
    'sessions.list': ({ spawnedBy }) => ({ sessions: spawnedBy ? [] : [...older, child('x', { spawnedBy: 'other' })] }),
  });
  const names = older.slice(3).map(({ key }) => ({ name: key }));
  expect(await watch({ name: 'subagents' })()).toMatchObject({ total: 23, subagents: names.toReversed() });
  requests.length = 0;
  await watch({ name: 'subagents' })();
  expect(requests).toEqual(['sessions.list']);
});

test("a failed child shows the provider's own words before the Gateway's summary", async () => {
  const { watch, pushRow, link } = statusWith(quiet);
  const subagents = watch({ name: 'subagents' });
  await subagents();
  pushRow(child('worker', { status: 'running' }));
  const data = { phase: 'fallback_step', fallbackStepFromFailureDetail: '402 Out of credit' };
  link.emit('frame', 'agent', { sessionKey: 'worker', runId: 'run', stream: 'lifecycle', data });
  pushRow(child('worker', { status: 'failed', lastRunError: 'needs a short break' }));
  expect(await subagents()).toMatchObject({ subagents: [{ error: '402 Out of credit (needs a short break)' }] });
});

test("a tool result that names someone else's session opens nothing", async () => {
  const { watch, hear } = statusWith({ 'sessions.describe': ({ key }) => ({ session: { key } }) });
  hear(...call('1', 'sessions_spawn', { task: 'x' }, '{"status":"accepted","childSessionKey":"agent:main:main"}'));
  expect(await watch({ name: 'run', key: 'agent:main:main', earlier: 0 })()).toMatchObject({ type: 'refused' });
});

test('in-process agents show as their cards do, and a background one counts until its reply ends', async () => {
  const { watch, hear } = statusWith(quiet);
  const [agents, background, summary] = (['agents', 'background', 'chat'] as const).map((name) => watch({ name }));
  hear(
    ...call('returned', 'Agent', { description: 'Survey', prompt: 'List the files.' }, 'Three files.'),
    ...call('failed', 'agent', { prompt: 'Fail. Now.' }, 'No.', true),
    ...call('background', 'Agent', { description: 'Watch' }, 'Async agent launched successfully.'),
    ...call('running', 'Agent', { description: 'Slow' }),
  );
  const states = (...list: string[]) => ({ agents: list.map((state) => ({ state })) });
  expect(await agents()).toMatchObject(states('running', 'background', 'failed', 'returned'));
  expect(await background()).toMatchObject({ items: [{ type: 'agent', agent: { name: 'Watch' } }] });
  expect(await summary()).toMatchObject({ running: 2 });
  const survey = watch({ name: 'agent', callId: 'returned' });
  expect(await survey()).toMatchObject({ task: 'List the files.', result: 'Three files.' });

  hear(end);
  expect(await agents()).toMatchObject(states('cut-off', 'background', 'failed', 'returned'));
  expect(await background()).toMatchObject({ items: [] });
  expect(await summary()).toMatchObject({ running: 0 });
});

test('OpenClaw 2026.10 lists processes: running first, then the five newest that ended', async () => {
  const ended = (n: number) => ({ processId: `p${n}`, name: `job ${n}`, status: 'completed', exitCode: 0, endedAt: n });
  const processes = [
    ...[1, 2, 3, 4].map(ended),
    { ...ended(5), exitCode: 2, tail: 'start\n\u001b[31mislands: no such region\u001b[0m\r\n' },
    { ...ended(6), status: 'killed', exitSignal: 'SIGTERM' },
    { processId: 'calm-cove', name: 'python3', status: 'running' },
  ];
  const { watch, hear } = statusWith({ ...quiet, 'sessions.processes.list': () => ({ processes }) });
  const args = { command: 'cd /srv && python3 ci_wake.py 163', title: 'Wait for CI' };
  hear(...call('1', 'exec', args, 'Command still running (session calm-cove, pid 7).'));
  const jobs = [
    { name: 'Wait for CI', step: 'python3 ci_wake.py 163', subject: args.command, stoppable: false },
    { state: 'stopped', ending: 'SIGTERM' },
    { state: 'failed', ending: 'exit 2', lastLine: 'islands: no such region' },
    ...['job 4', 'job 3', 'job 2'].map((name) => ({ name, state: 'done' })),
  ];
  expect(await watch({ name: 'background' })()).toMatchObject({ items: jobs.map((job) => ({ job })) });
});

test('OpenClaw 2026.9 lists media jobs among its tasks, and sub-agents are left out', async () => {
  const task = (kind: string) => ({ id: kind, kind, status: 'running', title: 'A red cart', sessionKey });
  const tasks = [task('image_generation'), task('subagent')];
  const { watch } = statusWith({ ...quiet, 'tasks.list': () => ({ tasks }) });
  expect(await watch({ name: 'background' })()).toMatchObject({
    items: [{ job: { name: 'Image', step: 'A red cart' } }],
  });
});

test("a Gateway with neither list still shows the chat's own automations", async () => {
  const state = { lastRunStatus: 'error', lastError: 'timeout', consecutiveErrors: 3 };
  const jobs = [
    { id: 'ours', sessionTarget: 'current', sessionKey, state },
    { id: 'theirs', sessionTarget: 'session:agent:main:other', sessionKey },
  ];
  const { watch } = statusWith({ 'cron.list': () => ({ jobs }) });
  expect(await watch({ name: 'background' })()).toMatchObject({
    jobsUnavailable: true,
    items: [{ automation: { id: 'ours', failure: { times: 3, error: 'timeout' } } }],
  });
});

test('Take control is offered for a web address only, while its reply runs', async () => {
  const { watch, hear } = statusWith({});
  const summary = watch({ name: 'chat' });
  const note = (url: string) => ({ type: 'note', part: { kind: 'note', id: url, text: 'Take control', url } }) as const;
  hear(note('https://view.example/1'), note('javascript:alert(1)'));
  expect(await summary()).toMatchObject({ takeControlUrl: 'https://view.example/1' });
  hear(end);
  expect(await summary()).toMatchObject({ takeControlUrl: undefined });
});

test("a row that is a turn behind gives way to the last reply's own count", async () => {
  const { watch, link, pushRow } = statusWith({});
  const summary = watch({ name: 'chat' });
  pushRow({ ...session, totalTokens: 500 });
  for (const input of [500, 700]) {
    const message = { role: 'assistant', timestamp: input, usage: { input }, __openclaw: { runId: `run-${input}` } };
    link.emit('frame', 'session.message', { sessionKey, message });
  }
  expect(await summary()).toMatchObject({ context: { used: 700 } });
  pushRow({ ...session, totalTokens: 90 });
  expect(await summary()).toMatchObject({ context: { used: 90 } });
});

test('Compact says so when it takes over 180 seconds', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const answer = statusWith({ ...quiet, 'sessions.compact': never }).act({ name: 'compact', chatId });
  await answer();
  vi.advanceTimersByTime(179_999);
  expect(await answer()).toBeUndefined();
  vi.advanceTimersByTime(1);
  expect(await answer()).toMatchObject({ type: 'problem', text: expect.stringContaining('may still finish') });
});
