import { z } from 'zod';
import type { Host } from './host.ts';
import type { MessageAddress } from './messages.ts';

const NEW_CHAT = 'New Chat';
/** What Open WebUI 0.12 takes out of a message, or cuts it to in a voice call, to make a title of it. */
const DETAILS_OR_IMAGE = /<details\b[^<>]*>(?:(?!<details\b).)*?<\/details>|!\[[^[\]]*\]\([^()]*\)/gis;
const SKILL_MENTION = /<[$/][^|<>]+\|([^<>]+)>/g;
const VOICE_TITLE_CHARACTERS = 100;

const stateSchema = z.object({ title: z.string(), first_messages: z.array(z.string().catch('')) });

export function isPlaceholder(title: string, firstMessages: string[]): boolean {
  const made = firstMessages.flatMap((text) => [
    text.replace(DETAILS_OR_IMAGE, '').replace(SKILL_MENTION, '$1'),
    text.slice(0, VOICE_TITLE_CHARACTERS),
  ]);
  return ['', NEW_CHAT, ...made].some((placeholder) => placeholder.trim() === title.trim());
}

/** The chat's title, if it is still the one that Open WebUI gives a chat by itself. */
export async function placeholderTitle(host: Host, { chatId, ownerId }: MessageAddress): Promise<string | undefined> {
  const state = await host.call('read_title', { chat_id: chatId, owner_id: ownerId }, stateSchema);
  return isPlaceholder(state.title, state.first_messages) ? state.title : undefined;
}

/** False if the chat's title is no longer `old`. */
export function replaceTitle(host: Host, address: MessageAddress, old: string, title: string): Promise<boolean> {
  return host.call('replace_title', { chat_id: address.chatId, owner_id: address.ownerId, old, title }, z.boolean());
}
