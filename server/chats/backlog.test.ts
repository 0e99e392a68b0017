import { expect, test, vi } from 'vitest';
import { Backlog } from './backlog.ts';
import { LiveReply, type SavedReply } from './live-reply.ts';

test('three are written at a time, the next after a finish or a failure, and a chat in use at once', async () => {
  using _noDeadline = vi.spyOn(AbortSignal, 'timeout').mockReturnValue(new AbortController().signal);
  const backlog = new Backlog();
  const begun: string[] = [];
  const replies = [...'abcdefg'].map((chatId) => {
    const live = new LiveReply({ chatId, message: 'unplaced' } as SavedReply, () => {});
    const attach = Promise.withResolvers<void>();
    const written = backlog.write(live, () => {
      begun.push(chatId);
      return attach.promise;
    });
    return { live, attach, written };
  });
  const [a, b, c] = replies;
  const after = async (step: () => unknown): Promise<string> => {
    await step();
    await new Promise(setImmediate);
    return begun.join('');
  };

  expect(await after(() => a?.attach.resolve())).toBe('abc');
  expect(await after(() => a?.live.update({ message: 'delivered' }))).toBe('abcd');
  b?.attach.reject(new Error('down'));
  expect(await after(() => expect(b?.written).rejects.toThrow('down'))).toBe('abcde');
  expect(await after(() => backlog.hurry('g'))).toBe('abcdeg');
  c?.attach.resolve();
  expect(await after(() => c?.live.update({ message: 'delivered' }))).toBe('abcdeg');
});
