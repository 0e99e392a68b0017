import { GatewayClientRequestError } from '@openclaw/gateway-client';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { messageText } from '../openwebui/testing/output.ts';
import type { Reply } from '../reply/reply.ts';
import { World } from './testing/world.ts';

// These frames are written by hand, in the shapes of OpenClaw 2026.10 and 2026.11.

vi.mock('node:timers/promises', () => import('../testing/timers.ts'));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const sessionKey = 'agent:main:openwebui-owner-chat';
const whole = (request: string) => `${request}: one two three`;
const settle = () => vi.advanceTimersByTimeAsync(1500);

/** A chat whose first run has said this many of its four words. */
async function chatAfter(words: number) {
  const world = new World();
  const { gateway, owui } = world;
  const speak = async (count = 4) => {
    await settle();
    for (let word = 0; word < count; word += 1) gateway.step();
    await settle();
  };
  world.startServer();
  const ended: Reply[] = [];
  world.server?.chats.on('reply', ({ reply }) => reply.state !== 'running' && ended.push(reply));
  world.send();
  await speak(words);
  const { link } = world.server ?? expect.unreachable();
  const session = gateway.sessions.get(sessionKey) ?? expect.unreachable();
  return {
    ...{ world, gateway, link, session, speak, ended },
    push: (event: string, payload: object) => link.emit('frame', event, { sessionKey, ...payload }),
    store: (row: object) => session.rows.push({ role: 'assistant', timestamp: Date.now(), ...row }),
    replies: () =>
      owui.messages.filter(({ request }) => !request).map(({ output, done }) => (done ? messageText(output) : 'open')),
    /** A crash after which the Gateway starts nothing, and the row reads like this. */
    async crash(status: string) {
      const run = session.active ?? expect.unreachable();
      Object.assign(session, { active: undefined, status });
      gateway.crash();
      link.connect();
      await settle();
      return run;
    },
    async tick(count: number) {
      for (let tick = 0; tick < count; tick += 1) {
        await vi.advanceTimersByTimeAsync(30_000);
        link.emit('frame', 'tick', { ts: Date.now() });
      }
      await settle();
    },
  };
}

test.each([
  { status: 'killed', wordsUnheard: 0, stored: false },
  { status: 'killed', wordsUnheard: 2, stored: true },
  { status: 'killed', wordsUnheard: 4, stored: true },
  { status: 'interrupted', wordsUnheard: 4, stored: false },
])('a recovery with no user turn continues the same message, and we do not: %o', async (given) => {
  const chat = await chatAfter(2);
  if (given.stored) chat.store({ content: [], stopReason: 'toolUse', __openclaw: { runId: chat.session.active?.id } });
  const run = await chat.crash(given.status);
  expect(chat.replies()).toEqual(['open']);

  if (given.wordsUnheard) chat.link.disconnect();
  Object.assign(chat.session, { active: { ...run, id: 'hidden', said: 0 }, status: 'running' });
  await chat.speak(given.wordsUnheard);
  chat.link.connect();
  await chat.speak();
  await chat.tick(4);

  expect(chat.replies()).toEqual([whole('user1')]);
  expect(chat.gateway.started).toEqual(['user1']);
});

test.each(['running', 'interrupted', 'killed'])(
  'a run that stays %s with no recovery is resumed once',
  async (status) => {
    const chat = await chatAfter(2);
    await chat.crash(status);
    await chat.tick(1);
    expect(chat.gateway.started).toEqual(['user1']);

    await chat.tick(3);
    await chat.speak();

    expect(chat.gateway.started).toEqual(['user1', 'user1']);
    expect(chat.replies()).toEqual([whole('user1')]);
  },
);

test.each(['chat.history', 'chat.send'])('a message waits while a starting Gateway refuses %s', async (refused) => {
  const chat = await chatAfter(4);
  const answer = chat.link.request.bind(chat.link);
  const details = { code: 'agent-database-inspection-pending' };
  const refusal = new GatewayClientRequestError({ code: 'UNAVAILABLE', message: 'Starting', retryable: true, details });
  const request = vi.spyOn(chat.link, 'request');
  request.mockImplementation((method, ...rest) =>
    method === refused ? Promise.reject(refusal) : answer(method, ...rest),
  );
  chat.gateway.crash();
  chat.link.connect();
  chat.world.send();
  await chat.tick(9);
  expect(chat.replies()).toEqual([whole('user1'), 'open']);

  request.mockRestore();
  await chat.speak();

  expect(chat.replies()).toEqual([whole('user1'), whole('user2')]);
  expect(chat.gateway.started).toEqual(['user1', 'user2']);
});

test.each([{ session: { key: sessionKey, status: 'running' } }, {}])(
  "an automation's run that ends with only the push %o is finished",
  async (row) => {
    const chat = await chatAfter(4);
    chat.world.agentRun();
    await chat.speak(2);
    const runId = chat.session.active?.id;
    chat.store({ content: whole('agent2'), stopReason: 'stop', __openclaw: { runId } });
    Object.assign(chat.session, { active: undefined, status: 'done', lastRunId: runId });

    chat.push('sessions.changed', { phase: 'end', runId, ...row });
    await settle();

    expect(chat.replies()).toEqual([whole('user1'), whole('agent2')]);
  },
);

test('the answer of an automation that streams nothing and stores no run is one reply each time', async () => {
  const chat = await chatAfter(4);
  for (const start of [1, 2]) {
    chat.push('agent', { runId: `wake-${start}`, stream: 'lifecycle', data: { phase: 'start' } });
    chat.push('chat', { runId: `wake-${start}`, state: 'final' });
    await settle();
    chat.store({ content: 'Stretch.', openclawAutomation: { kind: 'cron', runId: `cron:job:${start}` } });
    chat.push('session.message', { message: chat.session.rows.at(-1) });
    await settle();
  }

  expect(chat.replies()).toEqual([whole('user1'), 'Stretch.', 'Stretch.']);
});

test('a silent parent that counts as failed gives one card with the error, however often it is retried', async () => {
  const chat = await chatAfter(4);
  const child = 'agent:main:subagent:one';
  const rows = [
    { role: 'user', content: 'Найди девять. Then stop.', idempotencyKey: 'child:user' },
    { role: 'assistant', content: 'It is 9.', stopReason: 'stop', __openclaw: { runId: 'child' } },
  ];
  chat.gateway.sessions.set(child, { rows, queued: [], status: 'done', updatedAt: 0 });
  const error = "Agent couldn't generate a response";

  for (const attempt of ['', ':retry-1', ':retry-2']) {
    const runId = `announce:v1:${child}:child${attempt}`;
    Object.assign(chat.session, { status: 'failed', lastRunId: runId });
    chat.push('chat', { runId, state: 'error', errorMessage: error });
    await settle();
  }
  const runId = `announce:v1:${child}:child:retry-3`;
  chat.push('chat', { runId, state: 'final', message: { content: 'It found 9.' } });
  await settle();

  expect(chat.replies()).toEqual([whole('user1'), expect.anything(), 'It found 9.']);
  expect(chat.ended.filter((reply) => reply.error)).toMatchObject([
    { error, parts: [{ args: { name: 'Найди девять.' }, result: { text: 'It is 9.' } }] },
  ]);
});
