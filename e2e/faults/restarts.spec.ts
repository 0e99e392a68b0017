import { addAutomation, untilIdle } from '../support/agent-runs.ts';
import { expect, test } from '../support/index.ts';
import { startLongReply } from './long-reply.ts';

for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
  test(`${signal} of our server, in the middle of a run and over its end`, async ({
    chat,
    model,
    owui,
    stack,
    gateway,
  }) => {
    const reminder = await model.script([[{ text: 'Missed reminder.' }]]);
    const reply = await startLongReply(chat, model, owui);
    await stack.stop('server', signal);
    await reply.goOn();
    await stack.start('server');
    await reply.expectCaughtUp();

    await stack.stop('server', signal);
    await reply.finish();
    await untilIdle(gateway, reply.sessionKey);
    await (await addAutomation(gateway, reply.sessionKey, reminder.prompt())).runToEnd();
    await (await addAutomation(gateway, reply.sessionKey, reminder.prompt(), 'current')).runToEnd();
    await stack.start('server');

    await reply.expectWhole(['Missed reminder.'], ['Missed reminder.']);
    await reply.expectWholeInTab();
  });
}

test('SIGTERM of Open WebUI in the middle of a run', async ({ chat, model, owui, stack }) => {
  const reply = await startLongReply(chat, model, owui);
  await stack.stop('owui', 'SIGTERM');
  await reply.goOn();
  await stack.start('owui');

  await reply.expectCaughtUp();
  await reply.finish();
  await reply.expectWhole();
  await reply.expectWholeInTab();
});

test('SIGKILL of Open WebUI and our server: runs that end meanwhile are written with no visit', async ({
  chat,
  model,
  owui,
  stack,
  gateway,
}) => {
  const reminder = await model.script([[{ text: 'Missed reminder.' }]]);
  const reply = await startLongReply(chat, model, owui);
  const automation = await addAutomation(gateway, reply.sessionKey, reminder.prompt());
  await chat.page.close();
  await stack.stop('owui', 'SIGKILL');
  await reply.finish();
  await untilIdle(gateway, reply.sessionKey);
  await automation.runToEnd();
  await stack.stop('server', 'SIGKILL');
  await automation.runToEnd();
  await stack.start('server', { wait: false });
  await stack.start('owui');

  await reply.expectWhole(['Missed reminder.'], ['Missed reminder.']);
  expect(await reminder.requests()).toHaveLength(2);
});
