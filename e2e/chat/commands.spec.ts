import { ApiChat } from '../support/api-chat.ts';
import { defaultAnswer, expect, test } from '../support/index.ts';

test('a message that the Gateway takes for an order to stop gets a reply, and the chat goes on', async ({
  owui,
  model,
}) => {
  const chat = new ApiChat(owui);
  await chat.ask('Hello');
  await model.script([[{ text: 'Very well.' }]], { trigger: /Stop\.$/m, only: 'turns' });
  expect(await chat.ask('Stop.')).toBe('Very well.');
  expect(await chat.ask('/stop')).toBe('*The agent ended its turn without a reply.*');
  const next = await model.script([[{ text: 'Still here.' }]]);
  expect(await chat.ask(next.prompt())).toBe('Still here.');
});

test('a side question shows its answer', async ({ owui }) => {
  const chat = new ApiChat(owui);
  await chat.ask('Hello');
  expect(await chat.ask('/btw what was that?')).toBe(defaultAnswer);
  expect(await chat.ask('Go on')).toBe(defaultAnswer);
});
