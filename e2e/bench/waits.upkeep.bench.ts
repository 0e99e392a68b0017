import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../bin/launcher/paths.js';
import { scriptedProvider } from '../stack/gateway.ts';
import { ApiChat } from '../support/api-chat.ts';
import { expect } from '../support/index.ts';
import type { OwuiHandle } from '../support/owui.ts';
import { outline } from '../support/saved.ts';
import type { StackHandle } from '../support/stack.ts';
import { test, times, word } from './waits/fixtures.ts';
import { sessionKey, storeChats } from './waits/stored-chats.ts';
import { isDone, says } from './waits/tab-events.ts';

/** The Gateway loads no more from one folder. */
const MOST_SKILLS = 200;
/** Preparing 5,000 takes longer than all the other waits together, so that is on request. */
const CHATS_TO_CATCH_UP = (process.env.CLAW_BENCH_CATCH_UP ?? '50,500').split(',').map(Number);
const OFTEN = { intervals: [100] };

test.afterEach(({ stack }) => stack.command('serve', root));

test('models', async ({ ledger, owui, gateway, stack }) => {
  const provider = scriptedProvider(stack.modelUrl);
  const listed = async (): Promise<number> => {
    const { data } = await owui.request<{ data: { id: string }[] }>('GET', '/api/models');
    return data.filter(({ id }) => id.startsWith('openclaw.many/')).length;
  };
  const offer = async (count: number): Promise<void> => {
    const models = Array.from({ length: count }, (_, index) => ({ id: `m${index}`, name: `M${index}` }));
    const many = count ? { api: 'openai-completions', baseUrl: provider.baseUrl, apiKey: 'unused', models } : null;
    const { hash: baseHash } = await gateway.request<{ hash: string }>('config.get');
    const raw = JSON.stringify({ models: { providers: { many } } });
    await gateway.request('config.patch', { baseHash, raw, replacePaths: ['models.providers.many.models'] });
    await expect.poll(listed).toBe(count);
  };
  try {
    for (const count of [3, 30]) {
      const added = count - provider.models.length;
      if (added > 0) await offer(added);
      for (const _ of times(7)) expect(await ledger.time(`The model list, ${count} models`, listed)).toBe(added);
    }
  } finally {
    await offer(0);
  }
});

test('prompts', async ({ ledger, owui, gateway, stack }) => {
  const offered = async (): Promise<number> =>
    (await gateway.request<{ commands: unknown[] }>('commands.list', { agentId: 'main', scope: 'text' })).commands
      .length;
  const synced = async (): Promise<number> =>
    (await owui.request<{ total: number }>('GET', '/api/v1/prompts/list?tag=openclaw&page=1000')).total;
  const skills = join(stack.gateway.workspace, 'skills');
  const builtIn = await offered();
  const folders: string[] = [];
  try {
    for (const count of [builtIn, builtIn + MOST_SKILLS]) {
      while (builtIn + folders.length < count) {
        const name = `skill${folders.length}`;
        folders.push(join(skills, name));
        mkdirSync(join(skills, name), { recursive: true });
        writeFileSync(join(skills, name, 'SKILL.md'), `---\nname: ${name}\ndescription: Does ${name}.\n---\nDo it.\n`);
      }
      await expect.poll(offered).toBe(count);
      await ledger.time(`The first prompt sync, ${count} commands`, async () => {
        await owui.setValves({ SYNC_SLASH_COMMANDS: true, SLASH_COMMANDS_EXCLUDE: '' });
        await expect.poll(synced, OFTEN).toBe(count);
      });
      await owui.setValves({ SYNC_SLASH_COMMANDS: false });
      await expect.poll(synced).toBe(0);
    }
  } finally {
    for (const folder of folders) rmSync(folder, { recursive: true });
  }
});

/** Runs `npm start` until it prints that line. Resolves to the way to end it. */
async function npmStart(stack: StackHandle, args: string[], line: RegExp): Promise<() => Promise<unknown>> {
  const env = { ...process.env, ...stack.server.env };
  const child = spawn('npm', ['start', '--', ...args], { cwd: root, env, stdio: ['ignore', 'pipe', 'ignore'] });
  const closed = once(child, 'close');
  const printed: string[] = [];
  await new Promise<void>((resolve, reject) => {
    createInterface(child.stdout).on('line', (text) => printed.push(text) && line.test(text) && resolve());
    void closed.then(() => reject(new Error(printed.join('\n'))));
  });
  return () => {
    child.kill();
    return closed;
  };
}

test('commands', async ({ ledger, stack }) => {
  let stored = 0;
  for (const chats of [1000, 10_000]) {
    await stack.stop('server');
    // Chats of a user whom Open WebUI does not know are kept.
    storeChats(
      stack,
      'elsewhere',
      Array.from({ length: chats - stored }, () => randomUUID()),
    );
    stored = chats;
    const size = `${chats.toLocaleString('en')} chats stored`;
    for (const _ of times(3)) {
      const end = await ledger.time(`A warm \`npm start\` to Ready, ${size}`, () => npmStart(stack, [], /^Ready/));
      await end();
    }
    await stack.start('server');
    for (const _ of times(3)) {
      const doctor = () =>
        spawn('node', ['bin/claw-webui.js', 'doctor'], {
          cwd: root,
          env: { ...process.env, ...stack.server.env },
          stdio: 'ignore',
        });
      expect(await ledger.time(`\`doctor\`, ${size}`, () => once(doctor(), 'exit'))).toEqual([0, null]);
    }
  }
});

async function importChats(owui: OwuiHandle, count: number): Promise<string[]> {
  const messages = {
    asked: { id: 'asked', parentId: null, childrenIds: ['answered'], role: 'user', content: 'Remind me.' },
    answered: { id: 'answered', parentId: 'asked', childrenIds: [], role: 'assistant', content: 'I will.', done: true },
  };
  const chats = Array(count).fill({ chat: { title: 'Reminder', history: { currentId: 'answered', messages } } });
  return (await owui.request<{ id: string }[]>('POST', '/api/v1/chats/import', { chats })).map(({ id }) => id);
}

// Last, because it leaves its chats and sessions on the stack.
test('catching up', async ({ ledger, owui, gateway, stack, tab, draft }) => {
  for (const count of CHATS_TO_CATCH_UP) {
    await stack.stop('server');
    const chatIds = await importChats(owui, count);
    storeChats(stack, owui.account.id, chatIds);
    const left = chatIds.values();
    const write = async (): Promise<void> => {
      for (const chatId of left) {
        const key = sessionKey(owui.account.id, chatId);
        await gateway.request('sessions.create', { key });
        await gateway.request('chat.inject', { sessionKey: key, message: `Time for ${chatId}.` });
      }
    };
    await Promise.all([write(), write(), write(), write()]);

    const missing = new Set(chatIds);
    const caughtUp = tab.until((event) => isDone(event) && missing.delete(event.chat_id) && missing.size === 0);
    const text = word();
    const message = await draft(new ApiChat(owui), [[{ text }]]);
    await ledger.time(`Start to the last missed reply, ${count} chats`, async () => {
      await stack.start('server');
      await ledger.time(`A message meanwhile to first text, ${count} chats`, () => message.sendUntil(says(text)));
      await caughtUp;
    });
    await message.finished;
    for (const chatId of [chatIds[0] ?? '', chatIds.at(-1) ?? ''])
      expect((await owui.messages(chatId)).slice(2).map(outline)).toEqual([[`Time for ${chatId}.`]]);
  }
});
