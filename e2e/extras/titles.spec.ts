import { expect, poll, test } from '../support/index.ts';
import { liveAndReloaded } from '../support/saved.ts';

const TITLE_REQUEST = 'Write a title for the conversation';
const asTitler = { trigger: TITLE_REQUEST, only: 'tasks' } as const;

// After `chat`, which switches titles off.
test.beforeEach(({ chat: _chat, owui }) => owui.setValves({ AUTO_TITLE: true }));

test('the second message titles the chat from its first exchange, beside the conversation', async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const title = `🍵 Tea for ${Date.now()}`;
  const titler = await model.script([[{ gate: 'slow' }, { text: `"${title}"\nI hope you like it.` }]], asTitler);
  const first = await model.script([[{ text: 'Steep it for three minutes.' }]]);
  await chat.open();
  await chat.ask(first.prompt('How do I brew tea?'));
  await owui.untilTasksEnd(await chat.id());
  expect(await titler.requests()).toEqual([]);

  await chat.ask('And coffee?');
  await titler.release('slow');
  await chat.page.getByRole('button', { name: 'Open Sidebar' }).first().click();
  await liveAndReloaded(chat, async () => {
    await expect(chat.page).toHaveTitle(`${title} / Open WebUI`);
    await expect(chat.page.locator(`a[href="/c/${await chat.id()}"]`)).toContainText(title);
  });
  expect((await owui.chat(await chat.id())).title).toBe(title);

  await chat.ask('And cocoa?');
  const [request, ...more] = await model.requests({ containing: TITLE_REQUEST });
  expect(more).toEqual([]);
  expect(request?.text).toMatch(/How do I brew tea\?.*three minutes\.$/s);
  await poll(() => gateway.request('sessions.list', { agentId: 'title-gen' })).toMatchObject({ sessions: [] });
});

test('a title that the user chose stays, and without the agent or the valve none is made', async ({
  chat,
  model,
  owui,
}) => {
  const titler = await model.script([[{ gate: 'slow' }, { text: '🤖 Made up' }]], asTitler);
  const rename = async (title: string) => owui.request('POST', `/api/v1/chats/${await chat.id()}`, { chat: { title } });
  const twoMessages = async (first: string, between?: () => Promise<unknown>) => {
    await chat.open();
    await chat.ask(first);
    await owui.untilTasksEnd(await chat.id());
    await between?.();
    await chat.ask('Second');
    return chat.id();
  };

  const before = await twoMessages('Renamed before', () => rename('Mine'));
  const meanwhile = await twoMessages('Renamed meanwhile');
  await titler.reached('slow');
  await rename('Also mine');
  await titler.release('slow');
  const noAgent = await twoMessages('No agent', () => owui.setValves({ TITLE_GEN_AGENT_ID: 'nobody' }));
  const off = await twoMessages('Off', () => owui.setValves({ TITLE_GEN_AGENT_ID: 'title-gen', AUTO_TITLE: false }));

  const titles = await Promise.all([before, meanwhile, noAgent, off].map(async (id) => (await owui.chat(id)).title));
  expect(titles).toEqual(['Mine', 'Also mine', 'No agent', 'Off']);
  expect(await titler.requests()).toHaveLength(1);
});
