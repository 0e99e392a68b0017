import type { Catalog } from '../chats/catalog.ts';
import type { Chats, ReplyChange } from '../chats/chats.ts';
import type { GatewayLink } from '../gateway/link.ts';
import type { Sessions } from '../gateway/sessions.ts';
import type { Log } from '../log.ts';
import type { LiveValves } from '../settings/valves.ts';
import type { Records } from './records.ts';

export type { ReplyChange };

export type Sources = {
  link: GatewayLink;
  sessions: Sessions;
  valves: LiveValves;
  chats: Pick<Chats, 'on' | 'off' | 'sessionOf' | 'chatOf' | 'isBusy' | 'running'>;
  catalog: Pick<Catalog, 'on' | 'off' | 'models'>;
  records: Records;
  log: Log;
};

/** A chat that has been proved to be the caller's. */
export type OwnChat = { chatId: string; sessionKey: string };

/** The caller may not have this, whether or not it exists. */
export class Refusal extends Error {}
