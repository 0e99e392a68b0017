import type { Route } from '@playwright/test';
import { statusRow, trimmedReply } from '../extras/support.ts';
import { versions } from '../stack/installs.ts';
import { untilIdle } from '../support/agent-runs.ts';
import { expect, poll, test } from '../support/index.ts';
import { socketSwitch } from '../support/sockets.ts';
import { startLongReply } from './long-reply.ts';

test('a reload, and then a closed tab', async ({ chat, model, owui }) => {
  const reply = await startLongReply(chat, model, owui);
  await chat.reload();
  await reply.goOn();
  await reply.expectCaughtUp();
  await chat.page.close();
  await reply.finish();

  await reply.expectWhole();
});

test('a reply that ends while a tab is loading the chat', async ({ chat, model, owui }) => {
  test.skip(versions.openWebui === '0.12.0', 'That version takes no saved message from its socket');
  const reply = await startLongReply(chat, model, owui);
  const unfinished = await owui.chat(reply.chatId);
  const reads: Route[] = [];
  await chat.page.route(`**/api/v1/chats/${reply.chatId}`, (route) => void reads.push(route));
  await chat.page.reload();
  // The second follows once its socket has joined the chat.
  await poll(() => reads.length).toBe(2);
  await reply.finish();
  await trimmedReply(chat, owui);
  for (const read of reads) await read.fulfill({ json: unfinished });

  await reply.expectWholeInTab();
  await expect(statusRow(chat)).toContainText('🧠');
});

test('a tab that was offline is repaired when it returns', async ({ chat, model, owui }) => {
  const socket = await socketSwitch(chat.page);
  const reply = await startLongReply(chat, model, owui);
  await socket.disconnect();
  await reply.goOn();
  socket.listen();

  await reply.expectCaughtUp();
  await reply.finish();
  await reply.expectWhole();
  await reply.expectWholeInTab();
});

for (const [name, between] of [
  ['gateway', 'us and the Gateway'],
  ['server', 'Open WebUI and us'],
] as const) {
  test(`the connection between ${between} drops, in the middle of a run and over its end`, async ({
    chat,
    model,
    owui,
    stack,
    gateway,
  }) => {
    const reply = await startLongReply(chat, model, owui);
    await stack.relays[name].block();
    await reply.goOn();
    await stack.relays[name].unblock();
    await reply.expectCaughtUp();

    await stack.relays[name].block();
    await reply.finish();
    await untilIdle(gateway, reply.sessionKey);
    await stack.relays[name].unblock();

    await reply.expectWhole();
    await reply.expectWholeInTab();
  });
}
