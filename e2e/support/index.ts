import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { type BrowserContext, test as base, expect } from '@playwright/test';
import { gatewayRequest } from '../stack/gateway-client.ts';
import type { Account } from '../stack/open-webui-client.ts';
import { ChatPage } from './chat-page.ts';
import { endLeftovers } from './leftovers.ts';
import { ModelHandle } from './model.ts';
import { OwuiHandle } from './owui.ts';
import { attachToStack, type StackHandle } from './stack.ts';

export { defaultAnswer } from '../stack/model/scripted-model.ts';
export { expect };

type Fixtures = {
  stack: StackHandle;
  model: ModelHandle;
  /** The real Gateway, reached directly as its admin. */
  gateway: { request<Result>(method: string, params?: object): Promise<Result> };
  /** Open WebUI's API, as its admin. */
  owui: OwuiHandle;
  /** A tab signed in as the admin. */
  chat: ChatPage;
};

export const test = base.extend<Fixtures>({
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

    async function signIn(context: BrowserContext, { token }: Account): Promise<void> {
      context.on('weberror', (event) => errors.push(event.error().stack ?? ''));
      const origin = stack.owui.url;
      // Set once rather than at each load, so that a test can sign out.
      await context.setStorageState({
        cookies: [],
        origins: [{ origin, localStorage: [{ name: 'token', value: token }] }],
      });
      await context.addCookies([{ name: 'token', value: token, url: origin }]);
    }

    await new OwuiHandle(stack.owui.url, stack.owui.admin).stopTitles();
    await signIn(page.context(), stack.owui.admin);
    await use(
      new ChatPage(page, async (account) => {
        const context = await browser.newContext();
        others.push(context);
        await signIn(context, account);
        return context.newPage();
      }),
    );
    await Promise.all(others.map((context) => context.close()));
    const ours = errors.filter((trace) => trace.includes('/claw/'));
    expect(ours, 'Uncaught errors of the page script').toEqual([]);
  },
});
