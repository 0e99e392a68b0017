import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { untilArrived } from './overtaking.ts';

function behind(pending: boolean) {
  const state = { arrived: false, admitted: false };
  const context = {
    turns: Object.assign(new EventEmitter(), { ofMessage: () => (state.arrived ? {} : undefined) }),
    messages: { isUnfinished: async () => pending },
  };
  void untilArrived(context as never, { chatId: 'chat', messageId: 'above' } as never).then(() => {
    state.admitted = true;
  });
  return { state, turns: context.turns };
}

test('a message that overtook the one before it waits for it', async () => {
  const { state, turns } = behind(true);
  await setImmediate();
  turns.emit('add');
  await setImmediate();
  expect(state.admitted).toBe(false);
  state.arrived = true;
  turns.emit('add');
  await setImmediate();
  expect(state.admitted).toBe(true);
});

test("a message after another model's finished reply does not wait", async () => {
  const { state } = behind(false);
  await setImmediate();
  expect(state.admitted).toBe(true);
});
