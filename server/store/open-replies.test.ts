import { expect, test, vi } from 'vitest';
import { ChatStore } from './chats.ts';
import { Database } from './database.ts';
import { OpenReplyStore } from './open-replies.ts';

const reply = { id: 'reply', sessionKey: 'key', turn: { image: 'data' } };

function open() {
  const database = new Database();
  const chats = new ChatStore(database);
  chats.use('key', 'chat', 'owner', true);
  return { database, chats, store: new OpenReplyStore(database) };
}

test('a turn is written once, and comes back with each later state of its reply', () => {
  const { store } = open();
  const turn = { toJSON: vi.fn(() => reply.turn) };
  for (const run of ['waiting', 'started']) store.save({ ...reply, turn, run }, false);

  expect(turn.toJSON).toHaveBeenCalledOnce();
  expect(store.unfinished()).toEqual([{ ...reply, run: 'started' }]);
});

test.each(['its run is over', 'its session is discarded'])('a turn leaves the store when %s', (reason) => {
  const { store, database, chats } = open();
  store.save(reply, false);
  if (reason === 'its session is discarded') chats.discard('key');
  store.save(reason === 'its run is over' ? { ...reply, turn: undefined } : reply, false);

  expect(database.all('SELECT * FROM open_turns')).toEqual([]);
});

test('a reply is never stored without its turn', () => {
  const { store } = open();

  expect(() => store.save({ ...reply, turn: { size: 1n } }, false)).toThrow('BigInt');
  expect(store.unfinished()).toEqual([]);
});

test('a reply that version 1 stored with its turn inside keeps it', () => {
  const { store, database } = open();
  database.run("INSERT INTO open_replies VALUES ('reply', 'key', ?, NULL)", JSON.stringify(reply));
  for (const taken of store.unfinished()) store.save(taken, false);

  expect(store.get('reply')).toEqual(reply);
});
