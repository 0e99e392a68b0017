import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { messageText } from '../openwebui/testing/output.ts';
import { answerTo } from './testing/gateway.ts';
import { World } from './testing/world.ts';

vi.mock('node:timers/promises', () => import('../testing/timers.ts'));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const ACTIONS = {
  send: (world: World) => world.send(),
  stop: (world: World) => world.stop(true),
  'stop without the script': (world: World) => world.stop(false),
  'agent run': (world: World) => world.agentRun(),
  step: (world: World) => world.gateway.step(),
  'cut readers': (world: World) => world.owui.cutConnections(),
  'drop link': (world: World) => world.server?.link.disconnect(),
  connect: (world: World) => world.server?.link.connect(),
  'crash Gateway': (world: World) => world.gateway.crash(),
  'fail a read': (world: World) => {
    world.gateway.failingReads = 1;
  },
  'turn a message away': (world: World) => {
    world.gateway.turnsAwayNext = true;
  },
  'end a run during a read': (world: World) => {
    world.gateway.stepsDuringRead = 4;
  },
  'kill server': (world: World) => world.killServer(),
  'start server': (world: World) => world.startServer(),
  'crash Open WebUI': (world: World) => world.owui.crash(),
  'start Open WebUI': (world: World) => world.startOpenWebui(),
};

type Action = keyof typeof ACTIONS;

const common: Action[] = [
  'send',
  'send',
  'agent run',
  'step',
  'step',
  'step',
  'step',
  'step',
  'step',
  'connect',
  'start server',
];
const stops: Action[] = ['stop', 'stop without the script'];
const faults = (Object.keys(ACTIONS) as Action[]).filter((action) => !stops.includes(action));
const histories = (actions: Action[]) =>
  fc.array(fc.tuple(fc.constantFrom(...actions), fc.constantFrom(0, 1, 2, 5, 600, 4000)), {
    maxLength: 40,
    size: 'max',
  });

async function play(history: (readonly [Action, number])[]): Promise<World> {
  vi.clearAllTimers();
  const world = new World();
  world.startServer();
  for (const [action, pauseMs] of history) {
    ACTIONS[action](world);
    await vi.advanceTimersByTimeAsync(pauseMs);
  }
  world.startServer();
  world.server?.link.connect();
  world.startOpenWebui();
  for (let quiet = 0; quiet < 30; quiet = world.gateway.busy ? 0 : quiet + 1) {
    world.gateway.step();
    await vi.advanceTimersByTimeAsync(200);
  }
  return world;
}

const whole = (request: string) => answerTo(request).join(' ');
const repliesOf = ({ owui }: World) => owui.messages.filter((message) => !message.request);
const byUser = (request: string) => request.startsWith('user');

function expectOrderly(world: World): void {
  const { started, sentWhileOursRan } = world.gateway;
  expect(world.errors).toEqual([]);
  expect(repliesOf(world).filter(({ done, cut }) => !done || cut)).toEqual([]);
  expect(sentWhileOursRan).toEqual([]);
  expect(started.filter(byUser)).toEqual(world.accepted.filter((request) => started.includes(request)));
  expect(world.server?.chats.running('chat')).toEqual([]);
}

test('whatever fails, and in whatever order, every run ends up whole, once, in its own message', {
  timeout: 120_000,
}, async () => {
  await fc.assert(
    fc.asyncProperty(histories([...common, ...faults]), async (history) => {
      const world = await play(history);
      const texts = (ofUser: boolean) =>
        repliesOf(world)
          .filter(({ id }) => id.startsWith('reply-to-') === ofUser)
          .map(({ output }) => messageText(output));

      expectOrderly(world);
      expect(texts(true)).toEqual(world.accepted.map(whole));
      expect(texts(false)).toEqual(world.gateway.started.filter((request) => !byUser(request)).map(whole));
    }),
    { seed: 5, numRuns: 300 },
  );
});

test('with stops among the faults, each stop cuts one reply at most, and the rest are whole', {
  timeout: 120_000,
}, async () => {
  await fc.assert(
    fc.asyncProperty(histories([...common, ...faults, ...stops, ...stops]), async (history) => {
      const world = await play(history);
      const texts = repliesOf(world).map(({ output }) => messageText(output));
      const requests = new Set([...world.accepted, ...world.gateway.started]);
      const incomplete = [...requests].filter((request) => !texts.includes(whole(request)));

      expectOrderly(world);
      expect(incomplete.length).toBeLessThanOrEqual(history.filter(([action]) => stops.includes(action)).length);
      for (const request of requests)
        expect(texts.filter((text) => text.includes(`${request}:`)).length).toBeLessThanOrEqual(1);
    }),
    { seed: 5, numRuns: 300 },
  );
});

test('an hour of silence ends nothing', async () => {
  const world = new World();
  world.startServer();
  world.send();
  for (let tick = 0; tick < 120; tick += 1) {
    await vi.advanceTimersByTimeAsync(30_000);
    world.server?.link.emit('frame', 'tick', { ts: Date.now() });
  }
  expect(repliesOf(world)).toMatchObject([{ done: false }]);

  for (const _word of answerTo('')) world.gateway.step();
  await vi.advanceTimersByTimeAsync(100);
  expect(repliesOf(world).map(({ output }) => messageText(output))).toEqual([whole('user1')]);
});

test('reads that keep failing end neither the running reply nor the messages behind it', async () => {
  const world = await play([
    ['send', 600],
    ['step', 5],
    ['send', 5],
    ['send', 5],
    ['drop link', 5],
    ['connect', 0],
    ...Array(8).fill(['fail a read', 1000]),
  ]);

  expect(repliesOf(world).map(({ output }) => messageText(output))).toEqual(world.accepted.map(whole));
});

test('a run that ends as the Gateway shuts down is finished without waiting for its return', async () => {
  const world = new World();
  world.startServer();
  world.send();
  await vi.advanceTimersByTimeAsync(600);
  // A draining Gateway refuses the read that this push asks for, and closes before the next try.
  world.gateway.failingReads = 1;
  const [sessionKey] = world.gateway.sessions.keys();
  const session = { key: sessionKey, hasActiveRun: true };
  world.server?.link.emit('frame', 'sessions.changed', { sessionKey, phase: 'message', session });
  await vi.advanceTimersByTimeAsync(10);
  for (const _word of answerTo('')) world.gateway.step();
  await vi.advanceTimersByTimeAsync(10);
  world.server?.link.emit('frame', 'shutdown', {});
  world.server?.link.disconnect();
  await vi.advanceTimersByTimeAsync(5000);

  expect(repliesOf(world).map(({ output, done }) => [messageText(output), done])).toEqual([[whole('user1'), true]]);
});

test('each message of a long outage waits ten minutes for the Gateway, and then fails with the remedy', async () => {
  const world = new World();
  world.startServer();
  world.server?.link.disconnect();
  const errors: (string | undefined)[] = [];
  world.server?.chats.on('reply', ({ reply }) => reply.state === 'failed' && errors.push(reply.error));

  for (const failedBefore of [0, 1]) {
    world.send();
    await vi.advanceTimersByTimeAsync(9 * 60_000);
    expect(errors).toHaveLength(failedBefore);
    await vi.advanceTimersByTimeAsync(2 * 60_000);
  }

  expect(errors).toEqual(Array(2).fill(expect.stringContaining('openclaw gateway run')));
});
