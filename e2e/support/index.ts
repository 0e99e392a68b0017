import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { type BrowserContext, test as base, expect, type WebError } from '@playwright/test';
import { gatewayRequest } from '../stack/gateway-client.ts';
import { ChatPage } from './chat-page.ts';
import { endLeftovers } from './leftovers.ts';
import { ModelHandle } from './model.ts';
import { OwuiHandle } from './owui.ts';
import { poll } from './poll.ts';
import { signIn, WarmProfile } from './profile.ts';
import { attachToStack, type StackHandle } from './stack.ts';

export { defaultAnswer } from '../stack/model/scripted-model.ts';
export { expect, poll };

type Fixtures = {
  stack: StackHandle;
  model: ModelHandle;
  /** The real Gateway, reached directly as its admin. */
  gateway: { request<Result>(method: string, params?: object): Promise<Result> };
  /** Open WebUI's API, as its admin. */
  owui: OwuiHandle;
  /** A tab signed in as the admin. */
  chat: ChatPage;
  /** Gives `page` a new browser profile, with empty caches. Browser options in `test.use` need one. */
  ownProfile: boolean;
};

export const test = base.extend<Fixtures, { warmProfile: WarmProfile }>({
  warmProfile: [
    async ({ playwright }, use) => {
      const profile = new WarmProfile(playwright.chromium);
      await use(profile);
      await profile.close();
    },
    { scope: 'worker' },
  ],

  // Benchmarks, set-ups and screenshots depend on what is cached, or on their own options.
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  ownProfile: [({}, use, { file }) => use(!file.endsWith('.spec.ts')), { option: true }],

  page: async ({ context, ownProfile, warmProfile, stack }, use) =>
    ownProfile ? use(await context.newPage()) : warmProfile.lend(`${stack.owui.url}/health`, use),

  stack: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
    async ({}, use, testInfo) => {
      const stack = attachToStack();
      const logs = Object.entries(stack.logs).map(([name, path]) => ({ name, path, start: statSync(path).size }));
      await use(stack);
      if (testInfo.status !== testInfo.expectedStatus) {
        for (const { name, path, start } of logs) {
          writeFileSync(testInfo.outputPath(`${name}.log`), readFileSync(path).subarray(start));
        }
      }
      await stack.command('restore');
      await endLeftovers(stack.gateway);
      // Our server reconnects by itself, but only after a pause.
      await poll(async () => (await fetch(`${stack.server.url}/health`)).json()).toMatchObject({ gateway: 'up' });
    },
    { auto: true, timeout: 240_000 },
  ],

  baseURL: ({ stack }, use) => use(stack.owui.url),

  model: ({ stack }, use) => use(new ModelHandle(stack.command)),

  gateway: ({ stack }, use) => use({ request: (method, params) => gatewayRequest(stack.gateway, method, params) }),

  owui: async ({ stack }, use) => {
    const owui = new OwuiHandle(stack.owui.url, stack.owui.admin);
    await use(owui);
    await stack.command('restore');
    await owui.restoreValves();
  },

  chat: async ({ stack, page, browser }, use) => {
    const errors: string[] = [];
    const others: BrowserContext[] = [];
    const noteError = (event: WebError) => errors.push(event.error().stack ?? '');
    const { url, admin } = stack.owui;

    page.context().on('weberror', noteError);
    await Promise.all([new OwuiHandle(url, admin).stopTitles(), signIn(page, url, admin)]);
    await use(
      new ChatPage(page, async (account) => {
        const context = await browser.newContext();
        others.push(context.on('weberror', noteError));
        const tab = await context.newPage();
        await signIn(tab, url, account);
        return tab;
      }),
    );
    page.context().off('weberror', noteError);
    await Promise.all(others.map((context) => context.close()));
    const ours = errors.filter((trace) => trace.includes('/claw/'));
    expect(ours, 'Uncaught errors of the page script').toEqual([]);
  },
});
