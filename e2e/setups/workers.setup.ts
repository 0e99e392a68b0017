import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { startLongReply } from '../faults/long-reply.ts';
import { installProgram } from '../stack/installs.ts';
import { freePort, loopback } from '../stack/ports.ts';
import { answersOk, type Env } from '../stack/service.ts';
import { addAutomation, exec } from '../support/agent-runs.ts';
import { cardsOf } from '../support/cards.ts';
import type { ChatPage } from '../support/chat-page.ts';
import { defaultAnswer, expect } from '../support/index.ts';
import { anyUserMessage, expectSaved, sessionKeyOf } from '../support/saved.ts';
import type { StackHandle } from '../support/stack.ts';
import { expectDialog, expectMainJob } from './main-job.ts';
import { acceptsConnections, type Site, tabAt, test } from './site.ts';

/** Resolves to the settings with which Open WebUI uses it. */
async function startRedis(site: Site): Promise<Env> {
  const port = await freePort();
  const program = await installProgram('redis-server');
  await site.start('redis', {
    command: [program, '--bind', loopback, '--port', String(port), '--save', ''],
    isReady: () => acceptsConnections(port),
  });
  return { REDIS_URL: `redis://${loopback}:${port}`, WEBSOCKET_MANAGER: 'redis' };
}

/** In the stack's place. Each has a port of its own, so that the test picks the worker. The server talks to the first. */
async function startTwoWorkers(stack: StackHandle, site: Site, env: Env = {}) {
  const redis = await startRedis(site);
  const launch = await stack.command('launch', 'owui');
  const urls = [stack.owui.url, `http://${loopback}:${await freePort()}`];
  await stack.stop('owui', 'SIGKILL');
  const workers = await Promise.all(
    urls.map((url, index) =>
      site.start(`worker-${index}`, {
        command: [...launch.command, '--port', new URL(url).port],
        env: { ...launch.env, ...redis, ...env, STATIC_DIR: mkdtempSync(join(site.dir, 'static-')) },
        isReady: () => answersOk(`${url}/claw/page.js`),
      }),
    ),
  );
  return { urls, workers };
}

test('Stop, a reply of the agent and the dialog work through either of two workers', async ({
  stack,
  site,
  owui,
  gateway,
  model,
  chat,
  browser,
}) => {
  const { urls } = await startTwoWorkers(stack, site);
  const tabs: [ChatPage, ChatPage] = [chat, await tabAt(browser, urls[1], stack.owui.admin)];
  const stopped = ['This takes a while.', 'exec ❌ → (no result -- the run ended first)'];

  for (const [index, sender] of tabs.entries()) {
    const other = tabs[1 - index];
    await sender.open();
    await sender.ask('Hello');
    const id = await sender.id();
    await other.open({ id });
    const saved: unknown[][] = [anyUserMessage, [defaultAnswer]];

    for (const stopper of tabs) {
      await test.step(`sent through worker ${index}, stopped through ${tabs.indexOf(stopper)}`, async () => {
        const script = await model.script([[{ text: stopped[0] }, exec('sleep 600', { yieldMs: 120_000 })]]);
        await sender.send(script.prompt());
        await expect.poll(() => cardsOf(sender)).toEqual(['exec: spinning']);
        await other.reload();
        await stopper.stop();
        saved.push(anyUserMessage, stopped);
        await expectSaved(owui, id, saved);
        await expect(sender.stopButton).toBeHidden();
      });
    }

    await test.step("the agent's reply reaches both tabs", async () => {
      const script = await model.script([[{ text: 'Time to go' }, { gate: 'never' }]]);
      await (await addAutomation(gateway, await sessionKeyOf(sender, owui), script.prompt())).start();
      for (const tab of tabs) await expect(tab.lastReplyBody).toHaveText('Time to go');
      await sender.stop();
      await expect.poll(async () => (await script.requests()).map(({ aborted }) => aborted)).toEqual([true]);
      await expectSaved(owui, id, [...saved, ['Time to go']]);
    });

    await expectDialog(sender);
  }
});

test('a reply whose worker is killed is completed through the other', async ({
  stack,
  site,
  owui,
  model,
  chat,
  browser,
}) => {
  // The shortest time that Open WebUI allows.
  const { urls, workers } = await startTwoWorkers(stack, site, { REDIS_TASK_TTL: '60' });
  const reply = await startLongReply(await tabAt(browser, urls[1], stack.owui.admin), model, owui);
  await workers[1].stop('SIGKILL');
  await reply.finish();
  await chat.open({ id: reply.chatId });

  await expect(chat.lastReplyBody).toContainText('The end is here.', { timeout: 90_000 });
  await reply.expectWhole();
  await chat.waitUntilDone();
});

test('the main job works with UVICORN_WORKERS=2', async ({ stack, site, chat, model }) => {
  const env = { ...(await startRedis(site)), UVICORN_WORKERS: '2' };
  await stack.stop('owui', 'SIGKILL');
  await stack.start('owui', { env });
  await expect.poll(async () => (await stack.output('owui')).match(/Started server process/g)).toHaveLength(2);
  await expectMainJob(chat, model);
  await stack.stop('owui', 'SIGKILL');
});
