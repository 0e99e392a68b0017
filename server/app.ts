import { once } from 'node:events';
import type { Server } from 'node:http';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { WebSocketServer } from 'ws';
import { Catalog } from './chats/catalog.ts';
import { Chats } from './chats/chats.ts';
import type { ChatContext } from './chats/context.ts';
import { addExtras } from './chats/extras/index.ts';
import { HostRetry } from './chats/host-retry.ts';
import { hostSync } from './chats/host-sync.ts';
import { GuestLink } from './gateway/guest-link.ts';
import { GatewayLink } from './gateway/link.ts';
import { Sessions } from './gateway/sessions.ts';
import { LIMITS, MEGABYTE } from './limits.ts';
import { type Log, reasonOf } from './log.ts';
import { Host } from './openwebui/host.ts';
import { Messages } from './openwebui/messages.ts';
import { Inbox } from './prompts/inbox.ts';
import { requireSecret } from './routes/guard.ts';
import { healthRoutes } from './routes/health.ts';
import { hostRoutes } from './routes/host.ts';
import { liveRoutes } from './routes/live.ts';
import { pageRoutes } from './routes/page.ts';
import { replyRoutes } from './routes/replies.ts';
import { LiveValves } from './settings/valves.ts';
import { createStatus } from './status/status.ts';
import { ChatStore } from './store/chats.ts';
import type { Database } from './store/database.ts';
import { storedDevice } from './store/devices.ts';
import { PromptStore } from './store/prompts.ts';
import { TurnStore } from './store/turns.ts';

export type AppOptions = {
  database: Database;
  log: Log;
  secret: string;
  owuiBaseUrl: string;
  gatewayUrl: string;
  gatewayToken: string;
  listen: { host: string; port: number };
};

export type App = {
  link: GatewayLink;
  host: Host;
  valves: LiveValves;
  /** For when the functions are installed and answering. */
  hostIsBack(): Promise<void>;
  close(): Promise<void>;
};

/** Puts the parts together and listens. It waits for neither Open WebUI nor the Gateway. */
export async function startApp(options: AppOptions): Promise<App> {
  const { database, log, secret, listen } = options;
  const closing = new AbortController();
  const gateway = { url: options.gatewayUrl, token: options.gatewayToken };
  const link = new GatewayLink({ ...gateway, device: storedDevice(database, 'device') });
  const guestLink = new GuestLink({ ...gateway, device: storedDevice(database, 'guest-device') });
  const chatStore = new ChatStore(database);
  const host = new Host(options.owuiBaseUrl, secret);
  const valves = new LiveValves(database, log);
  const context: ChatContext = {
    ...{ link, guestLink, host, valves, database, chatStore, log },
    sessions: new Sessions(link, { link: guestLink, have: (key) => chatStore.isGuests(key) }),
    hostRetry: new HostRetry(closing.signal),
    messages: new Messages(host),
    turns: new TurnStore(database),
    prompts: new PromptStore(database),
    catalog: new Catalog(link, valves, database, log),
    closing: closing.signal,
  };
  const chats = new Chats(context);
  const prompts = addExtras(context, chats);
  const status = createStatus({ ...context, chats, inbox: new Inbox(context, chats) });

  const hostIsBack = hostSync(context, chats, prompts);
  const syncHost = (): void =>
    void hostIsBack().catch((error: unknown) => log.debug(`Open WebUI is not ready: ${reasonOf(error)}`));
  context.catalog.on('change', syncHost);

  const tooLarge = `This message is over the limit of ${LIMITS.requestMegabytes} MB. Attach fewer or smaller images.`;
  const app = new Hono()
    .route('/', healthRoutes(link, host))
    .route('/', pageRoutes())
    .use(requireSecret(secret))
    .use(bodyLimit({ maxSize: LIMITS.requestMegabytes * MEGABYTE, onError: (c) => c.text(tooLarge, 413) }))
    .route('/', replyRoutes(context, chats))
    .route('/', hostRoutes({ context, chats, prompts, syncHost }))
    .route('/', liveRoutes(status, log))
    .onError((error, c) => {
      if (error instanceof HTTPException) return error.getResponse();
      log.error(`${c.req.path} failed: ${reasonOf(error)}`);
      return c.text('The Claw server could not handle this request. Its log says why.', 400);
    });

  const sockets = new WebSocketServer({ noServer: true, maxPayload: LIMITS.frameMegabytes * MEGABYTE });
  const server = serve({
    fetch: app.fetch,
    hostname: listen.host,
    port: listen.port,
    websocket: { server: sockets },
  }) as Server;
  const close = async (): Promise<void> => {
    closing.abort();
    link.stop();
    guestLink.stop();
    status.close();
    for (const socket of sockets.clients) socket.terminate();
    const closed = new Promise((resolve) => server.close(resolve));
    server.closeAllConnections();
    await closed;
  };
  await once(server, 'listening').catch(async (error: unknown) => {
    await close();
    throw error;
  });
  link.start();
  return { link, host, valves, hostIsBack, close };
}
