import { addAutomation, exec } from '../support/agent-runs.ts';
import { expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, greeting, liveAndReloaded, sessionKeyOf } from '../support/saved.ts';
import { socketSwitch } from '../support/sockets.ts';

test("Stop ends a reply of the agent's and its run, and a failed run shows its error", async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const endless = await model.script([[{ text: 'On and on' }, { gate: 'never' }]]);
  const failing = await model.script([[exec('echo tick')], [{ error: { status: 400 } }]]);
  await chat.open();
  await chat.ask('Hello');
  const sessionKey = await sessionKeyOf(chat, owui);
  await (await addAutomation(gateway, sessionKey, endless.prompt())).start();
  await expect(chat.lastReplyBody).toHaveText('On and on');

  await chat.stop();
  await endless.expectAborted();
  await (await addAutomation(gateway, sessionKey, failing.prompt())).start();

  await expectSaved(owui, await chat.id(), [
    ...greeting,
    ['On and on'],
    ['exec → tick', expect.stringMatching(/^error: .*LLM request failed/)],
  ]);
});

test("with no tab open, another user's chat gets the reply, is marked unread and notifies", async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const user = await owui.createUser();
  await owui.setValves({ OWNER_USERS: user.email });
  await owui.grantModel(user);
  const theirs = await chat.as(user);
  await theirs.open();
  await theirs.ask('Hello');
  const chatId = await theirs.id();
  const sessionKey = await sessionKeyOf(theirs, owui.as(user));
  const script = await model.script([[exec('sleep 1')], [{ text: 'Bins go out tonight.' }]]);
  await theirs.page.close();

  await (await addAutomation(gateway, sessionKey, script.prompt())).start();
  const reply = ['exec → (no output)', 'Bins go out tonight.'];
  await expectSaved(owui.as(user), chatId, [...greeting, reply]);
  type Listed = { updated_at: number; last_read_at: number };
  const list = () => owui.as(user).request<Listed[]>('GET', '/api/v1/chats/list');
  await poll(async () => (await list()).map((listed) => listed.updated_at > listed.last_read_at)).toEqual([true]);

  const elsewhere = await chat.as(user);
  await elsewhere.open();
  await (await addAutomation(gateway, sessionKey, script.prompt())).start();
  await expect(elsewhere.page.locator('[data-sonner-toast]')).toContainText('Bins go out tonight.');
});

test("a message from a tab that missed the agent's replies goes after them", async ({ chat, model, owui, gateway }) => {
  const reminder = await model.script([[{ text: 'Stretch.' }]]);
  const answer = await model.script([[{ text: 'Will do.' }]]);
  const socket = await socketSwitch(chat.page);
  await chat.open();
  await chat.ask('Hello');
  const automation = await addAutomation(gateway, await sessionKeyOf(chat, owui), reminder.prompt());
  socket.deafen();
  await automation.runToEnd();
  await automation.runToEnd();
  await expectSaved(owui, await chat.id(), [...greeting, ['Stretch.'], ['Stretch.']]);
  await expect(chat.replies).toHaveCount(1);
  // Any sooner, and the tab could hear the last reply's closing events, on which it reads the chat again.
  await chat.page.route('**/api/chat/completions', (route) => {
    socket.listen();
    return route.continue();
  });

  await chat.send(answer.prompt());

  await expectSaved(owui, await chat.id(), [...greeting, ['Stretch.'], ['Stretch.'], anyUserMessage, ['Will do.']]);
  expect((await answer.requests())[0]?.text).toContain('Stretch.');
  await liveAndReloaded(chat, async () => {
    await expect(chat.replies).toHaveText([/scripted answer/, /Stretch/, /Stretch/, /Will do/]);
    await expect(chat.page.getByText(/^\s*\d\s*\/\s*2\s*$/)).toHaveCount(0);
  });
});
