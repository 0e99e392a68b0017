import { randomBytes } from 'node:crypto';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { exec, spawn } from '../support/agent-runs.ts';
import type { ChatPage } from '../support/chat-page.ts';
import { expect, poll, test } from '../support/index.ts';
import type { OwuiHandle } from '../support/owui.ts';
import { liveAndReloaded, sessionKeyOf } from '../support/saved.ts';
import { count, png, sha256, unique } from './samples.ts';

type Chip = { name: string; url: string };

function put(folder: string, name: string, bytes: Buffer): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), bytes);
  return join(folder, name);
}

async function chipsOf(chat: ChatPage, owui: OwuiHandle): Promise<Chip[]> {
  return ((await owui.messages(await chat.id())).at(-1)?.files ?? []) as Chip[];
}

/** The last reply shows just these files, images inline and others as links, each with a chip and the right bytes. */
async function expectFiles(chat: ChatPage, owui: OwuiHandle, files: Record<string, Buffer>): Promise<void> {
  await poll(async () => (await chipsOf(chat, owui)).map(({ name }) => name).sort()).toEqual(Object.keys(files).sort());
  const chips = await chipsOf(chat, owui);
  await liveAndReloaded(chat, async () => {
    for (const { name, url } of chips) {
      await expect(
        chat.lastReply.locator('button:not(#response-content-container *)', { hasText: name }),
      ).toBeVisible();
      if (name.endsWith('.png'))
        await expect(chat.lastReplyBody.locator(`img[src$="${url}"]`)).toHaveJSProperty('naturalWidth', 16);
      else await expect(chat.lastReplyBody.getByRole('link', { name })).toHaveAttribute('href', url);
    }
  });
  for (const { name, url } of chips)
    expect(sha256(await (await owui.fetch('GET', url)).bytes()), name).toBe(sha256(files[name] ?? Buffer.of()));
}

test('MEDIA: lines become files of the owner, and what cannot be fetched is named', async ({
  chat,
  owui,
  model,
  stack,
}) => {
  const { workspace } = stack.gateway;
  const mediaDir = join(stack.dir, unique('media'));
  const files = {
    'chart.png': await png(),
    'early.png': await png(),
    'отчёт(1).csv': Buffer.from('a,b\n1,2\n'),
    'backup.gz': gzipSync(randomBytes(100)),
    'tool.py': Buffer.from('print(1)\n'),
    'shared.txt': Buffer.from('From the media folder'),
  };
  for (const [name, bytes] of Object.entries(files)) put(name === 'shared.txt' ? mediaDir : workspace, name, bytes);
  symlinkSync(put(stack.dir, 'outside.txt', Buffer.from('Not for the chat')), join(mediaDir, 'link.txt'));
  await owui.setValves({ MEDIA_DIR: mediaDir });
  const script = await model.script([
    [{ tokens: ['First:', '\nMEDIA:early.png\n', 'Then', ' more.', ' And', ' more.'], everyMs: 150 }, exec('true')],
    [
      {
        tokens: [
          ...[
            'Here is the MEDIA: fix.\nME',
            `DIA:${workspace}/cha`,
            'rt.png\nMEDIA:отчёт(1).csv\nMEDIA:backup.gz\nMEDIA:tool.py\n',
          ],
          ...['```\nMEDIA:in-code.png\n```\nMEDIA:missing.png\nMEDIA:link.txt\nMEDIA:shared.txt'],
        ],
        everyMs: 100,
      },
    ],
  ]);
  await chat.open();
  await chat.ask(script.prompt());
  await expectFiles(chat, owui, files);
  expect(count(await chat.lastReplyBody.innerText(), 'Then more.')).toBe(1);
  await expect(chat.lastReplyBody).toContainText('Here is the MEDIA: fix.');
  await expect(chat.lastReplyBody).toContainText('MEDIA:in-code.png');
  for (const name of ['missing.png', 'link.txt'])
    await expect(chat.lastReplyBody).toContainText(`${name} could not be attached`);

  const reader = owui.as(await owui.createUser());
  const [{ url } = { url: '' }] = await chipsOf(chat, owui);
  expect((await reader.fetch('GET', url)).status).toBe(404);
  const shared = `/api/v1/chats/shared/${await chat.id()}/access/update`;
  await owui.request('POST', `/api/v1/chats/${await chat.id()}/share`, {});
  await owui.request('POST', shared, {
    access_grants: [{ principal_type: 'user', principal_id: reader.account.id, permission: 'read' }],
  });
  expect((await reader.fetch('GET', url)).status).toBe(200);
});

test("a sub-agent's announcement brings its files", async ({ chat, owui, model, stack }) => {
  const files = { 'found.png': await png(), 'found.csv': Buffer.from('a\n1\n') };
  for (const [name, bytes] of Object.entries(files)) put(stack.gateway.workspace, name, bytes);
  const result = unique('result');
  const child = await model.script([[{ gate: 'idle' }, { text: result }]]);
  await model.script([[{ text: `It is back.\nMEDIA:${stack.gateway.workspace}/found.png\nMEDIA:found.csv` }]], {
    trigger: result,
  });
  const parent = await model.script([[spawn(child.prompt('Look'))], [{ text: 'Started.' }]]);
  await chat.open();
  await chat.ask(parent.prompt());
  await child.release('idle');
  await expect(chat.lastReplyBody).toContainText('It is back.');
  await expectFiles(chat, owui, files);
});

test('a reply that is rebuilt from the transcript gets its files', async ({ chat, owui, model, stack, gateway }) => {
  const files = { 'later.png': await png(), 'later.csv': Buffer.from('b\n2\n') };
  for (const [name, bytes] of Object.entries(files)) put(stack.gateway.workspace, name, bytes);
  const script = await model.script([[{ gate: 'away' }, { text: 'Done.\nMEDIA:later.png\nMEDIA:later.csv' }]]);
  await chat.open();
  await chat.send(script.prompt());
  await script.reached('away');
  await stack.stop('server');
  await script.release('away');
  const sessionKey = await sessionKeyOf(chat, owui);
  await poll(async () => JSON.stringify(await gateway.request('chat.history', { sessionKey }))).toContain(
    '/api/chat/media/outgoing',
  );
  await stack.start('server');
  await expectFiles(chat, owui, files);
});

test('a file is kept until Open WebUI is back', async ({ chat, owui, model, stack }) => {
  const files = { 'kept.png': await png() };
  put(stack.gateway.workspace, 'kept.png', files['kept.png']);
  const script = await model.script([[{ gate: 'down' }, { text: 'MEDIA:kept.png' }]]);
  await chat.open();
  await chat.send(script.prompt());
  await script.reached('down');
  const id = await chat.id();
  await stack.stop('owui', 'SIGKILL');
  await script.release('down');
  await stack.start('owui');
  await poll(() => chipsOf(chat, owui), { timeout: 60_000 }).toHaveLength(1);
  await chat.open({ id });
  await expectFiles(chat, owui, files);
});
