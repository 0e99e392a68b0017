import type { GuestLink } from '../gateway/guest-link.ts';
import type { GatewayLink } from '../gateway/link.ts';
import type { Sessions } from '../gateway/sessions.ts';
import type { Log } from '../log.ts';
import type { Host } from '../openwebui/host.ts';
import type { Messages } from '../openwebui/messages.ts';
import type { LiveValves } from '../settings/valves.ts';
import type { ChatStore } from '../store/chats.ts';
import type { Database } from '../store/database.ts';
import type { PromptStore } from '../store/prompts.ts';
import type { TurnStore } from '../store/turns.ts';
import type { Catalog } from './catalog.ts';
import type { HostRetry } from './host-retry.ts';

/** What the modules of this folder work with. */
export type ChatContext = {
  link: GatewayLink;
  guestLink: GuestLink;
  sessions: Sessions;
  host: Host;
  hostRetry: HostRetry;
  messages: Messages;
  database: Database;
  chatStore: ChatStore;
  turns: TurnStore;
  prompts: PromptStore;
  catalog: Catalog;
  valves: LiveValves;
  log: Log;
  /** Aborts when the server closes. */
  closing: AbortSignal;
};
