import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { LIMITS, MEGABYTE } from '../../server/limits.ts';
import { versions } from '../stack/installs.ts';
import { ApiChat } from '../support/api-chat.ts';
import { defaultAnswer, expect, poll, test } from '../support/index.ts';
import { pageSocket } from '../support/page-socket.ts';
import { outline } from '../support/saved.ts';
import { storedFact } from './store.ts';

const PING = [{ name: 'ping' as const }];

test('a request that is too large is refused before it is read', async ({ stack }) => {
  const headers = {
    'X-Claw-Secret': storedFact<string>(stack, 'secret'),
    'Content-Length': LIMITS.requestMegabytes * MEGABYTE + 1,
  };
  const sending = request(`${stack.server.url}/turns`, { method: 'POST', headers });
  sending.flushHeaders();
  const [response] = await once(sending, 'response');
  expect([response.statusCode, await text(response)]).toEqual([413, expect.stringContaining('limit of 200 MB')]);
  sending.destroy();
});

test('a socket past a limit is refused, and another does not notice', async ({ owui }) => {
  const { token } = await owui.createUser();
  const open = () => pageSocket(owui.url, token);
  using bystander = await open();

  const large = await open();
  large.socket.send('x'.repeat(LIMITS.frameMegabytes * MEGABYTE + 1));
  expect(await large.closed).toBe(1009);

  const fast = await open();
  for (let id = 0; id < LIMITS.messagesAtOnce * 10; id++) fast.socket.send(JSON.stringify({ type: 'unwatch', id }));
  expect(await fast.closed).toBe(1008);

  using greedy = await open();
  const watch = { type: 'watch', topic: { name: 'page' } };
  for (let id = 0; id < LIMITS.watches; id++) greedy.socket.send(JSON.stringify({ ...watch, id: 1000 + id }));
  expect(await greedy.ask(watch)).toMatchObject({ type: 'problem', text: expect.stringContaining('too many') });

  const tabs = await Promise.all(Array.from({ length: LIMITS.socketsPerUser - 2 }, open));
  expect(await Promise.all(tabs.map((tab) => tab.act(PING)))).toEqual(tabs.map(() => ['ping: done']));
  expect(await (await open()).closed).toBe(1008);
  for (const tab of tabs) tab.socket.close();
  expect(await bystander.act(PING)).toEqual(['ping: done']);
});

test('a tab that stops reading is dropped, and one that reads gets everything', async ({ owui, stack }) => {
  test.skip(versions.openWebui === '0.12.0', "That version's uvicorn buffers for a socket without limit");
  const chat = new ApiChat(owui);
  await chat.ask('Hello');
  // The link is part of the chat's view, which so gets large.
  await owui.setValves({ CONTROL_UI_URL: `${owui.url}/${'x'.repeat(MEGABYTE)}` });
  await owui.request('GET', '/api/models');
  const watch = { type: 'watch', topic: { name: 'chat', chatId: chat.id } };
  using reading = await pageSocket(owui.url, owui.account.token);
  using stuck = await pageSocket(owui.url, owui.account.token);
  await stuck.act(PING);
  stuck.socket.pause();

  const dropped = async () => (await stack.output('server')).includes('has stopped reading');
  for (let megabytes = 0; !(await dropped()); megabytes++) {
    // The system's own buffers along the way hold some too.
    expect(megabytes).toBeLessThan(LIMITS.unreadMegabytes * 5);
    stuck.socket.send(JSON.stringify({ ...watch, id: 0 }));
    expect(await reading.ask(watch)).toMatchObject({ type: 'view' });
  }
  stuck.socket.resume();
  await stuck.closed;
  expect(await reading.act(PING)).toEqual(['ping: done']);
});

test('a chat with a full queue refuses the next message, and another chat goes on', async ({ model, owui }) => {
  const script = await model.script([[{ gate: 'held' }]]);
  const chat = new ApiChat(owui);
  await chat.send(script.prompt());
  await script.reached('held');
  for (let count = 0; count <= LIMITS.queuedMessages; count++) await chat.send(`Message ${count}`);

  const finished = async () => (await owui.messages(chat.id)).filter(({ done }) => done).flatMap(outline);
  await poll(finished).toEqual([expect.stringContaining('20 of your messages are waiting')]);
  expect(await new ApiChat(owui).ask('Hello')).toBe(defaultAnswer);
  await owui.request('DELETE', `/api/v1/chats/${chat.id}`);
});
