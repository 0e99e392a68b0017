import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { pino } from 'pino';
import { afterEach, expect, test, vi } from 'vitest';
import type { ZodType } from 'zod';
import { LiveValves } from '../../settings/valves.ts';
import { Database } from '../../store/database.ts';
import { CommandPrompts } from './slash-commands.ts';

afterEach(() => void vi.useRealTimers());

/** With a Gateway that has only `chat.metadata`, as from OpenClaw 2026.10. */
function start(commands: unknown[]) {
  const gateway = { commands, revision: '1', failing: false, asked: [] as object[] };
  const written: { content: string }[][] = [];
  const link = Object.assign(new EventEmitter(), {
    state: { up: true },
    offers: (method: string) => method === 'chat.metadata',
    async request(method: string, params: { ifRevision?: string }, schema: ZodType) {
      if (gateway.failing) throw new Error('down');
      gateway.asked.push({ method, ...params });
      return schema.parse(params.ifRevision === gateway.revision ? { unchanged: true } : gateway);
    },
  });
  const host = { call: async (_name: string, { prompts }: { prompts: [] }) => written.push(prompts) };
  const [database, log] = [new Database(), pino({ enabled: false })];
  const valves = new LiveValves(database, log);
  valves.apply({ SYNC_SLASH_COMMANDS: true });
  const prompts = new CommandPrompts({
    link,
    host,
    valves,
    database,
    log,
    closing: new AbortController().signal,
  } as never);
  const contents = () => written.map((each) => each.map(({ content }) => content));
  return { gateway, link, valves, prompts, contents };
}

test('a prompt holds what is typed, with a field for each required argument', async () => {
  const args = [{ name: 'the city', description: 'A "city" {or} town', required: true }, { name: 'day' }];
  const { prompts, contents } = start([
    { name: 'Weather report', textAliases: ['/weather', '/w'], args },
    { name: 'weather' },
    { name: 'menu', scope: 'native' },
    { name: 'two words' },
    { name: 'Stop' },
    null,
  ]);
  await prompts.check();
  expect(contents()).toEqual([['/weather {{the_city | text:placeholder="A city or town":required}} ']]);
});

test("prompts are written only when the commands have changed, and at the Gateway's notice", async () => {
  const { gateway, link, prompts, contents } = start([{ name: 'a' }, { name: 'b' }]);
  await Promise.all([prompts.check(), prompts.check()]);
  await prompts.check();
  const request = { method: 'chat.metadata', agentId: 'main', includeModels: false };
  expect(gateway.asked).toEqual([request, { ...request, ifRevision: '1' }]);

  Object.assign(gateway, { commands: [{ name: 'a' }], revision: '2' });
  link.emit('frame', 'chat.metadata.changed');
  await setImmediate();
  expect(contents()).toEqual([['/a ', '/b '], ['/a ']]);
});

test('a Gateway that is down removes no prompt, and is not needed to turn them off', async () => {
  const { gateway, valves, prompts, contents } = start([{ name: 'a' }]);
  await prompts.check();
  gateway.failing = true;
  await prompts.check();
  expect(contents()).toEqual([['/a ']]);

  valves.apply({});
  await setImmediate();
  expect(contents()).toEqual([['/a '], []]);
});

test('a message checks only once the interval has passed', async () => {
  vi.useFakeTimers();
  const { gateway, prompts } = start([]);
  await prompts.check();
  for (const [minutes, checks] of [
    [29, 1],
    [1, 2],
    [1, 2],
  ] as const) {
    vi.advanceTimersByTime(minutes * 60_000);
    await prompts.checkIfDue();
    expect(gateway.asked).toHaveLength(checks);
  }
});
