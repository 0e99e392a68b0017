import * as fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { LIMITS } from '../limits.ts';
import type { Log } from '../log.ts';
import { mutationsOf } from '../testing/mutations.ts';
import { pageMessageSchema } from './live-messages.ts';
import { servePage } from './page-socket.ts';

afterEach(() => void vi.useRealTimers());

function open() {
  const visitor = { receive: vi.fn(), leave: vi.fn() };
  const socket = { bufferedAmount: 0, send: vi.fn(), close: vi.fn(), terminate: vi.fn() };
  const user = { id: 'user', name: '', email: '', role: 'user' };
  return { visitor, socket, page: servePage({ connect: () => visitor }, {} as Log, user, socket) };
}

const valid = [
  { type: 'watch', id: 1, topic: { name: 'run', chatId: 'chat', key: 'key', earlier: 0 } },
  { type: 'act', id: 2, action: { name: 'message-subagent', chatId: 'chat', key: 'key', text: 'Hello' } },
  { type: 'unwatch', id: 3 },
];

test('any frame is either passed on as a valid message, or answered once with a problem', async () => {
  const frames = fc.oneof(
    mutationsOf(valid).map((value) => JSON.stringify(value)),
    fc.json(),
    fc.string(),
    fc.uint8Array(),
  );
  const property = fc.property(frames, (frame) => {
    const { page, visitor, socket } = open();
    page.receive(frame);
    const passed = visitor.receive.mock.calls.map(([message]) => pageMessageSchema.parse(message));
    const answers = socket.send.mock.calls.map(([json]) => JSON.parse(json));
    expect(answers).toEqual(
      passed.length === 1 ? [] : [{ type: 'problem', id: expect.any(Number), text: expect.any(String) }],
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 1000, examples: [['['.repeat(500_000) + ']'.repeat(500_000)]] });
});

test('the allowed rate can go on for ever, and a pause earns no more than one burst', () => {
  vi.useFakeTimers();
  const { page, visitor, socket } = open();
  const send = (count: number) => {
    for (let id = 0; id < count; id++) page.receive(JSON.stringify({ type: 'unwatch', id }));
  };
  for (let second = 0; second < 20; second++) {
    send(LIMITS.messagesPerSecond);
    vi.advanceTimersByTime(1000);
  }
  vi.advanceTimersByTime(3_600_000);
  visitor.receive.mockClear();
  send(LIMITS.messagesAtOnce * 2);
  expect(visitor.receive).toHaveBeenCalledTimes(LIMITS.messagesAtOnce);
  expect([socket.close.mock.calls, visitor.leave.mock.calls]).toEqual([[[1008, expect.any(String)]], [[]]]);
});
