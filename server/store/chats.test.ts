import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChatStore } from './chats.ts';
import { Database } from './database.ts';

const WRITES = {
  use: (store: ChatStore, key: string) => store.use(key, `chat-${key}`, 'owner', true),
  setModel: (store: ChatStore, key: string, value: number) => store.setModel(key, `model-${value}`),
  markRead: (store: ChatStore, key: string, value: number) => store.markRead(key, value),
  discard: (store: ChatStore, key: string) => store.discard(key),
};

test('a session reads as it is stored, whatever was read and written before', async () => {
  const write = fc.tuple(fc.constantFrom(...Object.values(WRITES)), fc.constantFrom('a', 'b'), fc.nat());
  await fc.assert(
    fc.property(fc.array(write), (writes) => {
      const store = new ChatStore(new Database());
      for (const [change, key, value] of writes) {
        change(store, key, value);
        expect(store.session(key)).toEqual(store.sessionsOf(`chat-${key}`)[0]);
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});
