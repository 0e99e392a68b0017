import type { Locator } from '@playwright/test';
import { type ReceivedRequest, textOf } from '../stack/model/script.ts';
import type { ChatPage } from '../support/chat-page.ts';
import { test as base, expect, poll } from '../support/index.ts';
import type { ModelHandle } from '../support/model.ts';

export const OUT_OF_STEP = "The agent's memory could not be set back";

/** The facts in a request, in order. One in a tool's result is marked with `tool:`. */
export function factsIn({ body }: ReceivedRequest): string {
  return body.messages
    .flatMap((message) =>
      [...textOf(message).matchAll(/fact-(\w+)/g)].map(([, name]) => (message.role === 'tool' ? 'tool:' : '') + name),
    )
    .join(' ');
}

/**
 * Drives a chat in which every message is one fact. The user's are named by the test, and the replies count up from 1.
 * Each action that makes the agent answer resolves to the facts that the model was given.
 */
export class Driver {
  readonly chat: ChatPage;
  readonly #model: ModelHandle;

  constructor(chat: ChatPage, model: ModelHandle) {
    this.chat = chat;
    this.#model = model;
  }

  async requests(): Promise<ReceivedRequest[]> {
    return (await this.#model.requests({ containing: 'fact-' })).filter(({ body }) => body.tools?.length);
  }

  async lastRequest(): Promise<ReceivedRequest> {
    const last = (await this.requests()).at(-1);
    if (!last) throw new Error('The model was not called.');
    return last;
  }

  async answer(action: () => Promise<unknown>): Promise<string> {
    const before = (await this.requests()).length;
    await Promise.all([this.chat.page.waitForResponse('**/api/chat/completions'), action()]);
    await poll(async () => (await this.requests()).length).toBeGreaterThan(before);
    await this.chat.waitUntilDone();
    return factsIn(await this.lastRequest());
  }

  say(fact: string): Promise<string> {
    return this.answer(() => this.chat.type(`fact-${fact}`));
  }

  async edit(fact: string, to: string): Promise<string> {
    const { page } = this.chat;
    await this.press(fact, 'Edit');
    await page.locator('textarea[id^="message-edit-"]').fill(`fact-${to}`);
    return this.answer(() => page.locator('#confirm-edit-message-button').click());
  }

  async regenerate(reply: string, guidance?: string): Promise<string> {
    const { page } = this.chat;
    await this.message(reply).hover();
    await this.message(reply).getByLabel('Regenerate').last().click();
    if (!guidance) return this.answer(() => page.getByText('Try Again').click());
    await page.getByPlaceholder('Suggest a change').fill(`fact-${guidance}`);
    return this.answer(() => page.getByPlaceholder('Suggest a change').press('Enter'));
  }

  async arrow(fact: string, direction: 'Previous' | 'Next'): Promise<void> {
    await this.press(fact, `${direction} message`);
    await expect(this.message(fact)).toBeHidden();
  }

  async delete(fact: string): Promise<void> {
    const { page } = this.chat;
    await this.press(fact, 'Delete');
    await Promise.all([
      page.waitForResponse((response) => response.request().method() === 'DELETE'),
      page.getByRole('button', { name: 'Confirm' }).click(),
    ]);
    await expect(this.message(fact)).toBeHidden();
  }

  async press(fact: string, button: string): Promise<void> {
    await this.message(fact).hover();
    await this.message(fact).getByRole('button', { name: button, exact: true }).first().click();
  }

  message(fact: string): Locator {
    const { userMessages, replies, page } = this.chat;
    return userMessages
      .or(replies)
      .filter({ has: page.getByText(new RegExp(`fact-${fact}\\b`)) })
      .last();
  }
}

export const test = base.extend<{ driver: Driver }>({
  driver: async ({ chat, model }, use) => {
    const replies = Array.from({ length: 40 }, (_, index) => [{ text: `fact-${index + 1}` }]);
    await model.script(replies, { trigger: /fact-/, only: 'turns', sequential: true });
    // Tall enough for Open WebUI to keep every message mounted.
    await chat.page.setViewportSize({ width: 1280, height: 1600 });
    await use(new Driver(chat, model));
  },
});

/** The message `fact-<trigger>` is answered by a command whose output is `fact-<name>`, and then by `fact-ran`. */
export async function scriptTool(model: ModelHandle, trigger: string, name: string): Promise<void> {
  const command = `printf 'fact-%s' ${name}`;
  await model.script([[{ tools: [{ name: 'exec', args: { command } }] }], [{ text: 'fact-ran' }]], {
    trigger: new RegExp(`(?<!User: )fact-${trigger}\\b`),
    only: 'turns',
  });
}
