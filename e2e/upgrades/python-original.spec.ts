import { randomUUID } from 'node:crypto';
import { Driver, test } from '../branches/driver.ts';
import { importChat } from '../branches/import-chat.ts';
import { addConfinedAgent, removeGuests, setAccess } from '../guests/fixtures.ts';
import type { ChatPage } from '../support/chat-page.ts';
import { expect } from '../support/index.ts';
import type { OwuiHandle } from '../support/owui.ts';

const ITS_MODEL = 'openclaw_gateway.default';

test.afterAll(() => removeGuests('guest'));

test("in chats of the Python original, an owner's agent remembers, and a guest's gets the text alone", async ({
  chat,
  driver,
  gateway,
  model,
  owui,
  stack,
}) => {
  /** A chat and its session as the original leaves them. Only the session has `memory`. */
  async function continueOldChat(tab: ChatPage, api: OwuiHandle, facts: string[]): Promise<string> {
    const id = await importChat(api, ITS_MODEL, facts, ITS_MODEL);
    const sessionKey = `agent:main:openwebui-${api.account.id}-${id}`;
    const runId = `msg-${id}-${randomUUID()}-${Date.now()}`;
    await gateway.request('sessions.patch', { key: sessionKey, model: 'scripted/reasoner' });
    await gateway.request('chat.send', { sessionKey, message: `fact-${facts[0]} fact-memory`, idempotencyKey: runId });
    await gateway.request('agent.wait', { runId, timeoutMs: 60_000 });

    await tab.open({ id });
    await tab.pickModel('OpenClaw · Default');
    const context = await new Driver(tab, model).say('new');
    await expect(tab.replies).toHaveCount(2);
    return context;
  }

  expect(await continueOldChat(chat, owui, ['a', '1'])).toBe('a memory 1 new');
  expect((await driver.requests()).map(({ body }) => body.model)).toEqual(['reasoner', 'vision']);

  const { user } = stack.owui;
  await addConfinedAgent('guest');
  await setAccess('openclaw.default', user.id);
  expect(await continueOldChat(await chat.as(user), owui.as(user), ['b', '3'])).toBe('b 3 new');
});
