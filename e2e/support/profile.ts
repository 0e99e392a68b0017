import type { BrowserContext, BrowserType, Page } from '@playwright/test';
import type { Account } from '../stack/open-webui-client.ts';

/** A browser profile that tests share for its caches: from an empty one, Open WebUI takes twice as long to load. */
export class WarmProfile {
  readonly #browserType: BrowserType;
  #context?: BrowserContext;

  constructor(browserType: BrowserType) {
    this.#browserType = browserType;
  }

  /** Lends a new tab. Afterwards the profile has none of the tabs, cookies or permissions that it gained. */
  async lend(use: (page: Page) => Promise<void>): Promise<void> {
    // Launched within a test, where it gets the options of Playwright's config.
    this.#context ??= await this.#browserType.launchPersistentContext('');
    const context = this.#context;
    const before = context.pages();
    await use(await context.newPage());
    await Promise.all(context.pages().map((page) => before.includes(page) || page.close()));
    await Promise.all([context.clearCookies(), context.clearPermissions()]);
  }

  async close(): Promise<void> {
    await this.#context?.close();
  }
}

/** Leaves the login as all that the profile stores. `setStorageState` would empty its caches too. */
export async function signIn(page: Page, url: string, { token }: Account): Promise<void> {
  await page.goto(`${url}/health`);
  await page.evaluate((token) => {
    localStorage.clear();
    localStorage.setItem('token', token);
  }, token);
  await page.context().addCookies([{ name: 'token', value: token, url }]);
}
