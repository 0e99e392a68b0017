import type { BrowserContext, BrowserType, Page } from '@playwright/test';
import type { Account } from '../stack/open-webui-client.ts';

/** What these do to a tab outlasts a navigation. */
const ALTERATIONS = ['addInitScript', 'emulateMedia', 'route', 'routeWebSocket', 'setViewportSize'] as const;
const WATCHED_EVENTS = ['load', 'request', 'requestfinished', 'response'];

/**
 * A browser profile and a tab that tests share for their caches. Open WebUI takes half as long again to load in a new
 * tab, and twice as long in a new profile.
 */
export class WarmProfile {
  readonly #browserType: BrowserType;
  #context?: BrowserContext;
  /** Unset once a test has altered it. */
  #tab?: Page;

  constructor(browserType: BrowserType) {
    this.#browserType = browserType;
  }

  /** Lends the tab. Afterwards it shows `blankUrl`, and the profile has no tab, cookie or permission that it gained. */
  async lend(blankUrl: string, use: (page: Page) => Promise<void>): Promise<void> {
    // Launched within a test, where it gets the options of Playwright's config.
    this.#context ??= await this.#browserType.launchPersistentContext('');
    const context = this.#context;
    if (!this.#tab || this.#tab.isClosed()) this.#tab = this.#watched(await context.newPage());
    await use(this.#tab);
    const kept = [context.pages()[0], this.#tab];
    await Promise.all(context.pages().map((page) => kept.includes(page) || page.close()));
    for (const event of WATCHED_EVENTS) this.#tab?.removeAllListeners(event);
    if (!this.#tab?.isClosed()) await this.#tab?.goto(blankUrl);
    await Promise.all([context.clearCookies(), context.clearPermissions()]);
  }

  async close(): Promise<void> {
    await this.#context?.close();
  }

  #watched(tab: Page): Page {
    for (const name of ALTERATIONS) {
      const alter = tab[name];
      Reflect.set(tab, name, (...args: unknown[]) => {
        this.#tab = undefined;
        return Reflect.apply(alter, tab, args);
      });
    }
    return tab;
  }
}

/** Leaves the login as all that the profile stores. `setStorageState` would empty its caches too. */
export async function signIn(page: Page, url: string, { token }: Account): Promise<void> {
  await page.goto(`${url}/health`);
  await page.evaluate((token) => {
    sessionStorage.clear();
    localStorage.clear();
    localStorage.setItem('token', token);
  }, token);
  await page.context().addCookies([{ name: 'token', value: token, url }]);
}
