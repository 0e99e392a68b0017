import { expect, type Locator, type Page } from '@playwright/test';
import type { Account } from '../stack/open-webui-client.ts';
import { poll } from './poll.ts';

export type NewPage = (account: Account) => Promise<Page>;

/** A signed-in tab of Open WebUI. Its locators hold in any UI language. */
export class ChatPage {
  readonly page: Page;
  readonly composer: Locator;
  readonly input: Locator;
  readonly stopButton: Locator;
  readonly userMessages: Locator;
  /** Open WebUI mounts only the newest eight messages until the user scrolls up. */
  readonly replies: Locator;
  readonly lastReply: Locator;
  /** The last reply's text and cards, without its model name, status row and toolbar. */
  readonly lastReplyBody: Locator;
  /** Neighbouring calls fold into a group, whose cards exist only after `openToolGroups`. */
  readonly toolCards: Locator;
  readonly #newPage: NewPage;

  constructor(page: Page, newPage: NewPage) {
    this.page = page;
    this.#newPage = newPage;
    this.composer = page.locator('#message-input-container');
    this.input = page.locator('#chat-input');
    this.stopButton = this.composer.locator('button:has(path[d^="M2.25 12c0-5.385"])');
    this.userMessages = page.locator('.user-message');
    this.replies = page.locator('[id^="message-"]:has(img.assistant-message-profile-image)');
    this.lastReply = this.replies.last();
    this.lastReplyBody = this.lastReply.locator('#response-content-container');
    this.toolCards = page.locator('[id$="-tool-call"]');
  }

  /** Opens a new chat with a model, or the saved chat `id`. */
  async open({ model = 'openclaw.default', id }: { model?: string; id?: string } = {}): Promise<void> {
    if (!id) return this.openNew({ model });
    await this.page.goto(`/c/${id}`);
    await this.#untilConnected();
  }

  /** Opens a new chat, with these parameters in its address. */
  async openNew(query: Record<string, string>): Promise<void> {
    // The composer shows first. With this answer the page still resets the chat's tools and params, and takes the focus.
    const lastRead = this.page.waitForResponse(/\/api\/v1\/skills\/\??$/).then((response) => response.finished());
    await Promise.all([lastRead, this.page.goto(`/?${new URLSearchParams(query)}`)]);
    await this.#untilConnected();
  }

  /** Until its socket has connected, which sets `WEBUI_VERSION`, a tab can send but hears no reply. */
  async #untilConnected(): Promise<void> {
    await this.page.waitForFunction(() => 'WEBUI_VERSION' in window && document.getElementById('chat-input'));
  }

  /** From the next load on, the tab does not get our page script. */
  async blockScript(): Promise<void> {
    await this.page.route('**/claw/**', (route) => route.abort());
  }

  async pickModel(name: string): Promise<void> {
    await this.page.locator('#model-selector-model-button').click();
    await this.page.getByRole('option').filter({ hasText: name }).click();
  }

  /** Types a message and presses Enter. During a reply, Open WebUI queues it. */
  async type(text: string): Promise<void> {
    await this.input.fill(text);
    await this.input.press('Enter');
  }

  /** Sends a message, and resolves once Open WebUI has taken it, when `lastReply` is its reply. */
  async send(text: string): Promise<void> {
    await Promise.all([this.page.waitForResponse('**/api/chat/completions'), this.type(text)]);
  }

  /** Sends a message and waits for the end of its reply. */
  async ask(text: string): Promise<void> {
    await this.send(text);
    await this.waitUntilDone();
  }

  async id(): Promise<string> {
    await this.page.waitForURL(/\/c\/[^/]+/, { waitUntil: 'commit' });
    return new URL(this.page.url()).pathname.replace('/c/', '');
  }

  async waitUntilDone({ timeout = 60_000 }: { timeout?: number } = {}): Promise<void> {
    // A locator's own assertions look only twice a second.
    const copyButton = this.lastReply.locator('.copy-response-button');
    await poll(() => copyButton.count(), { message: 'The reply ends', timeout }).toBe(1);
    await expect(this.stopButton).toBeHidden({ timeout });
  }

  async stop(): Promise<void> {
    await Promise.all([this.page.waitForResponse('**/api/tasks/**/stop'), this.stopButton.click()]);
  }

  async reload(): Promise<void> {
    await this.page.reload();
    await this.#untilConnected();
  }

  async openToolGroups(): Promise<void> {
    const closed = this.lastReplyBody.locator('[role="button"][aria-expanded="false"]:not([id$="-tool-call"] *)');
    // In one go, because a reply that streams replaces its groups.
    await closed.evaluateAll((groups: HTMLElement[]) => {
      for (const group of groups) group.click();
    });
  }

  /** Another tab of this browser profile, not yet opened. */
  async newTab(): Promise<ChatPage> {
    return new ChatPage(await this.page.context().newPage(), this.#newPage);
  }

  /** This chat, open in a second tab. */
  async secondTab(): Promise<ChatPage> {
    const tab = await this.newTab();
    await tab.open({ id: await this.id() });
    return tab;
  }

  /** A tab in another browser profile, signed in as that account and not yet opened. */
  async as(account: Account): Promise<ChatPage> {
    return new ChatPage(await this.#newPage(account), this.#newPage);
  }
}
