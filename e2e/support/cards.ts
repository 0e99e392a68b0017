import type { Locator } from '@playwright/test';
import type { ChatPage } from './chat-page.ts';
import { poll } from './poll.ts';

/** Each tool card of the last reply as it is drawn: its name and its icon. */
export async function cardsOf(chat: ChatPage): Promise<string[]> {
  await chat.openToolGroups();
  return chat.lastReplyBody.locator('[id$="-tool-call"]').evaluateAll((cards) =>
    cards.map((card) => {
      const header = card.querySelector('[role="button"]');
      const has = (selector: string) => header?.querySelector(selector);
      const icon = has('[class*="text-red"]') ? 'red' : has('[class*="text-emerald"]') ? 'green' : 'spinning';
      return `${header?.querySelector('span')?.textContent?.trim()}: ${icon}`;
    }),
  );
}

/** Opens a card once its group has slid open. Until then, it can move between the press and the release. */
export async function unfold(chat: ChatPage, card: Locator): Promise<void> {
  const sliding = (body: Element) =>
    body.getAnimations({ subtree: true }).some(({ effect }) => effect?.getTiming().iterations === 1);
  await poll(() => chat.lastReplyBody.evaluate(sliding)).toBe(false);
  await card.getByRole('button').first().click();
}
