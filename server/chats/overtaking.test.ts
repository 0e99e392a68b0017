import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { untilArrived } from './overtaking.ts';

function behind(pending: boolean) {
  const state = { arrived: false, admitted: false };
  const context = {
    turns: { ofMessage: () => (state.arrived ? {} : undefined) },
    messages: { ancestors: async () => [{ id: 'above', role: 'assistant', pending }] },
  };
  const admission = untilArrived(context as never, { chatId: 'chat', messageId: 'above' } as never).then(() => {
    state.admitted = true;
  });
  return { state, admission };
}

test('a message that overtook the one before it waits for it', async () => {
  const { state, admission } = behind(true);
  await setImmediate();
  expect(state.admitted).toBe(false);
  state.arrived = true;
  await admission;
  expect(state.admitted).toBe(true);
});

test("a message after another model's finished reply does not wait", async () => {
  const { state } = behind(false);
  await setImmediate();
  expect(state.admitted).toBe(true);
});
