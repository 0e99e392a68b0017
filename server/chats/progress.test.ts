import { pino } from 'pino';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { ZodType } from 'zod';
import type { PageEvent } from '../openwebui/messages.ts';
import { emptyReply } from '../reply/reply.ts';
import { LiveReply, type SavedReply } from './live-reply.ts';
import { showProgress } from './progress.ts';

vi.mock('node:timers/promises', () => import('../testing/timers.ts'));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const CONTEXT = '🧠 25k/100k (25.0%)';
const never = () => new Promise<never>(() => {});
const failing = () => Promise.reject(new Error('down'));
const session = async () => ({ modelProvider: 'vendor' });

function start(describe: () => Promise<object>, readLimits: () => Promise<object>, guest = false) {
  const rows: string[] = [];
  const emit = async (_to: unknown, events: PageEvent[]) =>
    void rows.push(...events.map(({ data }) => (data as { description: string }).description));
  const request = async (_method: string, _params: object, schema: ZodType) => schema.parse(await readLimits());
  const context = {
    messages: { emit },
    sessions: { describe },
    chatStore: { isGuests: () => guest },
    link: { request, offers: () => false },
    catalog: { resolve: () => ({ contextWindow: 100_000 }) },
    log: pino({ enabled: false }),
    closing: new AbortController().signal,
  };
  const live = new LiveReply({ reply: emptyReply } as SavedReply, () => {});
  const trimmings = showProgress(context as never, live);
  const end = () => {
    const usage = { inputTokens: 25_000, outputTokens: 1, contextTokens: 25_000 };
    live.apply({ type: 'usage', usage }, { type: 'end', outcome: 'done' });
  };
  const finish = async () => {
    end();
    await vi.runAllTimersAsync();
    return (await trimmings).statuses;
  };
  return { live, rows, end, finish };
}

test.each([
  ['fail', failing],
  ['never answer', never],
])('the context row is shown and kept when the reads %s', async (_name, read) => {
  const { rows, finish } = start(read, read);
  expect(await finish()).toEqual([CONTEXT]);
  expect(rows).toEqual(['Thinking...', CONTEXT]);
});

test('slow rate limits follow the context row, and are kept', async () => {
  const limits = Promise.withResolvers<object>();
  const { rows, end, finish } = start(session, () => limits.promise);
  end();
  await vi.advanceTimersByTimeAsync(1000);
  expect(rows.at(-1)).toBe(CONTEXT);

  limits.resolve({ providers: [{ provider: 'vendor', windows: [{ label: '5h', usedPercent: 38 }] }] });
  expect(await finish()).toEqual([`${CONTEXT} · ⏱ 5h 62% left`]);
  expect(rows.at(-1)).toBe(`${CONTEXT} · ⏱ 5h 62% left`);
});

test("a guest's reply shows no rate limits", async () => {
  const limits = { providers: [{ provider: 'vendor', windows: [{ label: '5h', usedPercent: 38 }] }] };
  expect(await start(session, async () => limits, true).finish()).toEqual([CONTEXT]);
});

test('the status row says when background agents keep the reply open', async () => {
  const { live, rows, finish } = start(session, failing);
  live.apply(
    { type: 'tool-start', id: 'call', name: 'Agent', args: {} },
    { type: 'tool-result', id: 'call', text: 'Async agent launched successfully.', failed: false },
  );
  await vi.advanceTimersByTimeAsync(0);
  expect(rows).toEqual(['Thinking...', '1 agent is working in the background']);
  expect(await finish()).toEqual([CONTEXT]);
});
