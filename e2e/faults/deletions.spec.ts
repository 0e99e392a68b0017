import { addAutomation } from '../support/agent-runs.ts';
import { defaultAnswer, expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, sessionKeyOf } from '../support/saved.ts';

const endless = [[{ text: 'On and on' }, { gate: 'never' }]];

for (const how of ['itself', 'with its folder']) {
  test(`a chat deleted ${how} in mid-reply stays deleted, and its run and automations stop`, async ({
    chat,
    model,
    owui,
    gateway,
  }) => {
    const script = await model.script(endless);
    await chat.open();
    await chat.send(script.prompt());
    await script.reached('never');
    const chatId = await chat.id();
    const sessionKey = await sessionKeyOf(chat, owui);
    const automations = [
      await addAutomation(gateway, sessionKey, 'Tick'),
      await addAutomation(gateway, sessionKey, 'Tock', 'current'),
    ];

    if (how === 'itself') {
      await owui.request('DELETE', `/api/v1/chats/${chatId}`);
    } else {
      const folder = await owui.request<{ id: string }>('POST', '/api/v1/folders/', { name: script.marker });
      await owui.request('POST', `/api/v1/chats/${chatId}/folder`, { folder_id: folder.id });
      await owui.request('DELETE', `/api/v1/folders/${folder.id}?delete_contents=true`);
    }

    await script.expectAborted();
    await poll(() => gateway.request('sessions.describe', { key: sessionKey })).toEqual({ session: null });
    const jobs = JSON.stringify(await gateway.request('cron.list', { includeDisabled: true, limit: 200 }));
    expect(automations.filter(({ id }) => jobs.includes(id))).toEqual([]);
    await gateway.request('chat.send', { sessionKey, message: 'Anyone there?', idempotencyKey: script.marker });
    await gateway.request('agent.wait', { runId: script.marker });
    expect((await owui.fetch('GET', `/api/v1/chats/${chatId}`)).ok).toBe(false);
  });
}

test('a message deleted in mid-reply stays deleted, and its run stops', async ({ chat, model, owui }) => {
  const script = await model.script(endless);
  await chat.open();
  await chat.ask('Hello');
  await chat.send(script.prompt());
  await expect(chat.lastReplyBody).toContainText('On and on');
  const chatId = await chat.id();

  await owui.request('DELETE', `/api/v1/chats/${chatId}/messages/${(await owui.messages(chatId))[2]?.id}`);

  await script.expectAborted();
  await owui.untilTasksEnd(chatId);
  await expectSaved(owui, chatId, [anyUserMessage, [defaultAnswer]]);
});
