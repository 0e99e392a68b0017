import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { READY } from '../cli/command.ts';
import type { ChatPage } from '../support/chat-page.ts';
import { expect } from '../support/index.ts';
import { nextRelease } from '../upgrades/next-release.ts';
import { expectDialog, expectMainJob } from './main-job.ts';
import { browserThatTrusts, startProxy } from './proxy.ts';
import { tabAt, test } from './site.ts';

const cameFromCache = ({ page }: ChatPage, path: string): Promise<boolean> =>
  page.evaluate((url) => {
    const [entry] = performance.getEntriesByName(url) as PerformanceResourceTiming[];
    return entry?.transferSize === 0;
  }, new URL(path, page.url()).href);

for (const name of ['nginx', 'caddy'] as const) {
  test(`behind ${name} with TLS, the main job works and an upgrade reaches the browser`, async ({
    stack,
    site,
    claw,
    model,
  }) => {
    await stack.stop('server');
    const { url, certificate } = await startProxy(site, name, stack.owui.url);
    const env = { ...site.firstStart, OWUI_BASE_URL: url };
    const untrusting = claw.run(env);
    await untrusting.shows(/certificate is not trusted.*NODE_EXTRA_CA_CERTS/);
    await untrusting.stop();

    const trusting = { ...env, NODE_EXTRA_CA_CERTS: certificate };
    const first = claw.run(trusting);
    await first.shows(READY);
    expect(await claw.finish(trusting, 'doctor')).toMatchObject({ exitCode: 0 });
    await using browser = await browserThatTrusts(certificate);
    const chat = await tabAt(browser, url, stack.owui.admin);
    await expectMainJob(chat, model);

    await first.stop();
    const program = nextRelease(site.dir);
    appendFileSync(join(site.dir, 'dist/extension/page.js'), '\ndocument.body.dataset.claw = "next";');
    await claw.run(trusting, { program }).shows(READY);
    await chat.open({ id: await chat.id() });
    await expect(chat.page.locator('body')).toHaveAttribute('data-claw', 'next');
    await expectDialog(chat);
    if (name === 'nginx') expect(await cameFromCache(chat, '/static/custom.css')).toBe(true);
  });
}

test('a browser that has the empty loader in its cache gets the script all the same', async ({
  stack,
  site,
  claw,
  model,
}) => {
  await stack.stop('server');
  await claw.finish(stack.server.env, 'uninstall');
  const { url, certificate } = await startProxy(site, 'nginx', stack.owui.url);
  await using browser = await browserThatTrusts(certificate);
  const chat = await tabAt(browser, url, stack.owui.admin);
  await chat.open();
  await chat.open();
  expect(await cameFromCache(chat, '/static/loader.js')).toBe(true);

  await stack.start('server');
  await expectMainJob(chat, model);
});
