import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ChatRecords } from './chat-records.ts';
import { Database } from './database.ts';

const DAY_MS = 24 * 3600_000;

test('a chat keeps its newest records, in whatever order they come', async () => {
  const keepsNewest = fc.property(fc.uniqueArray(fc.nat()), (times) => {
    const shelf = new ChatRecords(new Database()).shelf('kind', 3);
    shelf.put('other', { id: 'kept', at: 0 });
    for (const at of times) shelf.put('chat', { id: `${at}`, at });
    expect(shelf.list('chat').map(({ at }) => at)).toEqual(times.toSorted((a, b) => b - a).slice(0, 3));
    expect(shelf.list('other')).toHaveLength(1);
  });
  await fc.assert(keepsNewest, { seed: 1 });
});

test('a chat is dropped once nothing of it was written for 180 days', () => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const records = new ChatRecords(new Database());
  const children = records.shelf('child', 9);
  for (const chatId of ['idle', 'used']) children.put(chatId, { id: 'old', at: 0 });
  vi.setSystemTime(DAY_MS);
  records.shelf('turn', 9).put('used', { id: 'new', at: 0 });

  records.forgetUntouched(180 * DAY_MS + 1);
  expect([children.list('idle').length, children.list('used').length]).toEqual([0, 1]);
});
