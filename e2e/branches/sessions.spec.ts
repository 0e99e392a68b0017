import { randomUUID } from 'node:crypto';
import { expect, poll } from '../support/index.ts';
import { sessionKeyOf } from '../support/saved.ts';
import { Driver, factsIn, OUT_OF_STEP, scriptTool, test } from './driver.ts';
import { importChat } from './import-chat.ts';

type Described = { session: { sessionId: string } | null };

test("a clone or fork of one's own chat keeps tool results, and another user's gets text", async ({
  driver,
  chat,
  owui,
  model,
}) => {
  await scriptTool(model, 'a', 'secret');
  await chat.open({ model: 'openclaw.scripted/reasoner' });
  await driver.say('a');
  await driver.say('b');
  const original = await chat.id();
  const clone = await owui.request<{ id: string }>('POST', `/api/v1/chats/${original}/clone`, {});
  const { share_id } = await owui.request<{ share_id: string }>('POST', `/api/v1/chats/${original}/share`);
  const other = await owui.createUser('admin');
  const theirs = await owui.as(other).request<{ id: string }>('POST', `/api/v1/chats/${share_id}/clone/shared`);

  await driver.press('ran', 'Fork chat');
  await chat.page.waitForURL((url) => !url.pathname.includes(original));
  await expect(chat.userMessages).toHaveCount(1);
  expect(await driver.say('c')).toBe('a tool:secret ran c');
  expect((await driver.lastRequest()).body.model).toBe('reasoner');

  await chat.open({ id: clone.id });
  expect(await driver.say('d')).toBe('a tool:secret ran b 1 d');
  await owui.request('DELETE', `/api/v1/chats/${original}`);
  expect(await driver.edit('b', 'e')).toBe('a tool:secret ran e');
  await expect(chat.replies).toHaveCount(2);

  const stranger = new Driver(await chat.as(other), model);
  await stranger.chat.open({ id: theirs.id });
  expect(await stranger.say('f')).toBe('a ran b 1 f');
});

test('an import and a lost session come as text, once, and a message stopped before it was sent never does', async ({
  driver,
  chat,
  owui,
  gateway,
  stack,
}) => {
  await chat.open({ id: await importChat(owui, 'another-model', ['a', 'x']) });
  expect(await driver.say('b')).toBe('a x b');
  expect(await driver.regenerate('1')).toBe('a x b');

  const key = await sessionKeyOf(chat, owui);
  await gateway.request('sessions.delete', { key });
  expect(await driver.say('c')).toBe('a x b 2 c');

  await stack.relays.gateway.block();
  await chat.send('fact-d');
  await expect(chat.lastReply).toContainText('Waiting');
  await chat.stop();
  await expect(chat.lastReply).toContainText('The agent did not get this message');
  await stack.relays.gateway.unblock();
  expect(await driver.say('e')).toBe('a x b 2 c 3 e');

  const { session } = await gateway.request<Described>('sessions.describe', { key });
  await gateway.request('sessions.patch', { key, archived: true, expectedSessionId: session?.sessionId });
  expect(await driver.edit('e', 'f')).toBe('a x b 2 c 3 f');
  await expect(chat.lastReply).not.toContainText(OUT_OF_STEP);
});

test('a session from before we knew the chat keeps its memory', async ({ driver, chat, owui, gateway }) => {
  const id = await importChat(owui, 'openclaw.default', ['a', '1']);
  const runId = randomUUID();
  const sessionKey = `agent:main:openwebui-${owui.account.id}-${id}`;
  await gateway.request('chat.send', { sessionKey, message: 'fact-a fact-memory', idempotencyKey: runId });
  await gateway.request('agent.wait', { runId, timeoutMs: 60_000 });

  await chat.open({ id });
  expect(await driver.say('b')).toBe('a memory 1 b');
  expect(await driver.edit('b', 'c')).toBe('a memory 1 c');
  await expect(chat.replies).toHaveCount(2);
  await expect(chat.lastReply).not.toContainText(OUT_OF_STEP);
  await driver.edit('a', 'd');
  await expect(chat.lastReply).toContainText(OUT_OF_STEP);
});

for (const second of ['reasoner', 'vision']) {
  test(`vision and ${second} side by side both follow the chosen reply`, async ({ driver, chat }) => {
    const askBoth = async (fact: string) => {
      const before = (await driver.requests()).length;
      await chat.send(`fact-${fact}`);
      for (const number of [before + 1, before + 2])
        await expect(driver.message(String(number)).locator('.copy-response-button')).toBeAttached();
      await expect(chat.stopButton).toBeHidden();
      const requests = (await driver.requests()).slice(before);
      expect(requests.map(({ body }) => body.model).sort()).toEqual([second, 'vision']);
      return requests.map(factsIn);
    };
    await chat.openNew({ models: `openclaw.scripted/vision,openclaw.scripted/${second}` });
    expect(await askBoth('a')).toEqual(['a', 'a']);
    await chat.page.getByText('fact-1').click();
    expect(await askBoth('b')).toEqual(['a 1 b', 'a 1 b']);
    await chat.page.getByText('fact-4').click();
    expect(await askBoth('c')).toEqual(['a 1 b 4 c', 'a 1 b 4 c']);
  });
}

test('a temporary chat keeps its context, and its session is removed afterwards', async ({
  driver,
  chat,
  owui,
  gateway,
  model,
  stack,
}) => {
  const user = await owui.createUser('admin');
  const sessions = async () => {
    const list = await gateway.request<{ sessions: { key: string }[] }>('sessions.list', { search: user.id });
    return list.sessions.map(({ key }) => key);
  };
  const tab = new Driver(await chat.as(user), model);
  await scriptTool(model, 'a', 'secret');
  await tab.chat.openNew({ model: 'openclaw.default', 'temporary-chat': 'true' });
  await tab.say('a');
  expect(await tab.say('b')).toBe('a tool:secret ran b');
  expect(await tab.edit('b', 'c')).toBe('a tool:secret ran c');
  const first = await sessions();
  expect(first).toEqual([expect.stringContaining('-temporary-')]);

  await tab.chat.page.locator('#sidebar-new-chat-button').first().dispatchEvent('click');
  await expect(tab.chat.userMessages).toHaveCount(0);
  await tab.chat.page.locator('#temporary-chat-button').click();
  await tab.chat.page.waitForURL(/temporary-chat=true/);
  expect(await tab.say('d')).toBe('d');
  await poll(async () => (await sessions()).filter((key) => first.includes(key))).toEqual([]);
  expect(await sessions()).toEqual([expect.stringContaining('-temporary-')]);

  await tab.chat.page.close();
  // The server looks for closed tabs twice a minute, and whenever it reconnects to the Gateway.
  await stack.relays.gateway.cut();
  await poll(sessions, { timeout: 45_000 }).toEqual([]);
  expect(await driver.requests()).toHaveLength(5);
});
