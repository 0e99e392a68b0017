import type { ChatPage } from './chat-page.ts';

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
