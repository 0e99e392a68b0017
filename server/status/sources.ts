import type { Catalog } from '../chats/catalog.ts';
import type { Chats, ReplyChange } from '../chats/chats.ts';
import type { GatewayLink } from '../gateway/link.ts';
import type { SessionRow } from '../gateway/session-row.ts';
import type { Sessions } from '../gateway/sessions.ts';
import type { RateLimits } from '../gateway/usage.ts';
import type { Log } from '../log.ts';
import { isSavedChat } from '../openwebui/names.ts';
import type { Inbox } from '../prompts/inbox.ts';
import type { LiveValves } from '../settings/valves.ts';
import type { ChatStore } from '../store/chats.ts';
import type { PromptStore } from '../store/prompts.ts';
import type { Records } from './records.ts';

export type { ReplyChange };

export type Sources = {
  link: GatewayLink;
  sessions: Sessions;
  valves: LiveValves;
  chats: Pick<Chats, 'on' | 'off' | 'sessionOf' | 'chatOf' | 'isBusy' | 'running'>;
  catalog: Pick<Catalog, 'on' | 'off' | 'models'>;
  inbox: Pick<Inbox, 'waitingFor' | 'respond'>;
  prompts: Pick<PromptStore, 'on' | 'off' | 'senderOf'>;
  chatStore: Pick<ChatStore, 'isGuests'>;
  records: Records;
  log: Log;
  /** The reads that are under way, by session key. */
  sessionReads: Map<string, Promise<SessionRow | undefined>>;
  /** By provider. */
  lastLimits: Map<string, RateLimits>;
};

/** A chat that has been proved to be the caller's. */
export type OwnChat = { chatId: string; sessionKey: string };

/** Nothing is kept about a temporary chat, a channel or a call of the API. */
export function savedChatOf({ chats }: Pick<Sources, 'chats'>, sessionKey: string): string | undefined {
  const chatId = chats.chatOf(sessionKey)?.chatId;
  return chatId && isSavedChat(chatId) ? chatId : undefined;
}

/** The caller may not have this, whether or not it exists. */
export class Refusal extends Error {}
