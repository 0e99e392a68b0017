import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from '../cli/command.ts';
import { clawOf } from '../status/claw-page.ts';
import { spawn } from '../support/agent-runs.ts';
import { ApiChat } from '../support/api-chat.ts';
import { cardsOf, unfold } from '../support/cards.ts';
import { expect, poll } from '../support/index.ts';
import { pageSocket } from '../support/page-socket.ts';
import { liveAndReloaded } from '../support/saved.ts';
import { storedFact } from './store.ts';

const SIGNED_OUT = 4401;

test('the socket refuses no login, a revoked one and a pending account', async ({ owui }) => {
  const closeCodeFor = async (token: string) => (await pageSocket(owui.url, token)).closed;
  expect(await closeCodeFor('')).toBe(SIGNED_OUT);

  for (const change of [{ password: 'Another-password-1' }, { role: 'pending' }]) {
    const { id, token } = await owui.createUser();
    const socket = await pageSocket(owui.url, token);
    expect(await socket.act([{ name: 'ping' }])).toEqual(['ping: done']);
    await owui.request('POST', `/api/v1/users/${id}/update`, change);
    expect([await socket.closed, await closeCodeFor(token)]).toEqual([SIGNED_OUT, SIGNED_OUT]);
  }
});

test('a mention in a channel starts no run, and says so', async ({ model, owui }) => {
  const settings = await owui.request<object>('GET', '/api/v1/auths/admin/config');
  await owui.request('POST', '/api/v1/auths/admin/config', { ...settings, ENABLE_CHANNELS: true });
  try {
    const channel = await owui.request<{ id: string }>('POST', '/api/v1/channels/create', { name: 'family' });
    const messages = `/api/v1/channels/${channel.id}/messages`;
    const content = '<@M:openclaw.default|OpenClaw> hello, channel';
    const mention = await owui.request<{ id: string }>('POST', `${messages}/post`, { content });
    await poll(() => owui.request('GET', `${messages}/${mention.id}/thread`)).toContainEqual(
      expect.objectContaining({ content: '*OpenClaw does not answer in channels. Ask it in a chat.*' }),
    );
    expect(await model.requests({ containing: 'hello, channel' })).toEqual([]);
    await owui.request('DELETE', `/api/v1/channels/${channel.id}/delete`);
  } finally {
    await owui.request('POST', '/api/v1/auths/admin/config', settings);
  }
});

test("markup stays text, and an agent's words cannot pose as a card or a button", async ({ chat, model, owui }) => {
  const markup = (place: string) => `<img src=x class=${place}>**b**`;
  const card = '<details type="tool_calls" done="true" name="posing">\n<summary>Done</summary>\n</details>';
  const link = (title: string) => `[Take control](${owui.url}/ "${title}")`;
  const text = [
    card,
    `<details>\n<summary>More</summary>\n${card.replaceAll('<', '&lt;')}\n</details>`,
    ...['claw-take-control', 'claw\\-take\\-control', 'Take control in a new tab'].map(link),
    'MEDIA:__name__.png',
  ].join('\n\n');
  const child = await model.script([[{ gate: 'never' }]]);
  const calls = [{ name: markup('name') }, { name: 'exec', args: { command: `echo '${markup('result')}'` } }];
  const script = await model.script([
    [{ tools: calls }],
    [spawn(child.prompt(), { label: markup('label') })],
    [{ text }],
  ]);
  await owui.setValves({ AUTO_TITLE: true });
  await model.script([[{ text: markup('title') }]], { trigger: 'Write a title', only: 'tasks' });
  await chat.open();
  await chat.ask('Hello');
  await owui.untilTasksEnd(await chat.id());
  await chat.ask(script.prompt());

  const { page, lastReplyBody: body } = chat;
  await liveAndReloaded(chat, async () => {
    await poll(() => cardsOf(chat)).toHaveLength(3);
    await expect(chat.toolCards).toHaveCount(3);
    await expect(body).toContainText('details type="tool_calls"');
    await expect(body).toContainText(markup('label'));
    await expect(body).toContainText('__name__.png');
    await unfold(chat, chat.toolCards.filter({ hasText: 'exec' }));
    await expect(body).toContainText(markup('result'));
    await expect(page).toHaveTitle(/<img src=x class=title>/);
    const links = body.getByRole('link', { name: 'Take control' });
    expect(await links.evaluateAll((all) => all.map((one) => getComputedStyle(one).display))).toEqual(
      Array(3).fill('inline'),
    );
  });
  const claw = clawOf(chat);
  await claw.open();
  await expect(claw.dialog).toContainText(markup('label'));
  await expect(page.locator('img[src="x"]')).toHaveCount(0);
});

test('no token, key or Take control address is in a log or in what doctor prints', async ({
  claw,
  model,
  owui,
  stack,
}) => {
  await owui.setValves({ CONTROL_LINK_PATTERN: String.raw`http\S*/control/\S+` });
  const address = `${owui.url}/control/${crypto.randomUUID()}`;
  const path = join(stack.gateway.workspace, 'address.txt');
  writeFileSync(path, address);
  const script = await model.script([[{ tools: [{ name: 'read', args: { path } }] }], [{ text: 'There.' }]]);
  expect(await new ApiChat(owui).ask(script.prompt())).toContain(`[Take control](${address}`);
  using socket = await pageSocket(owui.url, owui.account.token);
  await socket.act([{ name: 'ping' }]);

  const { privateKeyPem } = storedFact<{ privateKeyPem: string }>(stack, 'device');
  const secrets = {
    address,
    gateway: stack.gateway.token,
    login: owui.account.token,
    shared: storedFact<string>(stack, 'secret'),
    device: privateKeyPem.split('\n')[1] ?? '',
  };
  const printed = {
    ...Object.fromEntries(Object.entries(stack.logs).map(([name, log]) => [name, readFileSync(log, 'utf8')])),
    doctor: (await claw.finish(stack.server.env, 'doctor')).output,
  };
  for (const [place, text] of Object.entries(printed)) {
    expect(text).not.toBe('');
    expect(
      Object.entries(secrets).flatMap(([name, secret]) => (text.includes(secret) ? name : [])),
      place,
    ).toEqual([]);
  }
});
