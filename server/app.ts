import { once } from 'node:events';
import type { Server } from 'node:http';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { WebSocketServer } from 'ws';
import { Catalog } from './chats/catalog.ts';
import { Chats } from './chats/chats.ts';
import type { ChatContext } from './chats/context.ts';
import { addExtras } from './chats/extras/index.ts';
import { createDevice, type DeviceIdentity } from './gateway/device.ts';
import { GatewayLink } from './gateway/link.ts';
import { Sessions } from './gateway/sessions.ts';
import { type Log, reasonOf } from './log.ts';
import { Host } from './openwebui/host.ts';
import { Messages } from './openwebui/messages.ts';
import { addModelRows } from './openwebui/model-rows.ts';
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
import { ensure, fact } from './store/facts.ts';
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

const LARGEST_REQUEST_MB = 200;
const LARGEST_PAGE_FRAME_BYTES = 256 * 1024;

/** Puts the parts together and listens. It waits for neither Open WebUI nor the Gateway. */
export async function startApp(options: AppOptions): Promise<App> {
  const { database, log, secret, listen } = options;
  const closing = new AbortController();
  const device = ensure(fact<DeviceIdentity>(database, 'device'), createDevice);
  const link = new GatewayLink({ url: options.gatewayUrl, token: options.gatewayToken, device });
  const host = new Host(options.owuiBaseUrl, secret);
  const valves = new LiveValves(database, log);
  const context: ChatContext = {
    ...{ link, host, valves, database, log },
    sessions: new Sessions(link),
    messages: new Messages(host),
    chatStore: new ChatStore(database),
    turns: new TurnStore(database),
    prompts: new PromptStore(database),
    catalog: new Catalog(link, valves, database, log),
    closing: closing.signal,
  };
  const chats = new Chats(context);
  const prompts = addExtras(context, chats);
  const status = createStatus({ ...context, chats, inbox: new Inbox(context, chats) });

  let syncing: Promise<void> = Promise.resolve();
  const hostIsBack = (): Promise<void> => {
    chats.hostIsBack();
    const sync = async (): Promise<void> => {
      valves.apply((await host.hello()).valves);
      await context.catalog.refresh();
      await addModelRows(host, context.catalog.models);
      void chats.forgetDeleted();
      void prompts.check();
    };
    // One at a time, or two would add the same row.
    syncing = syncing.then(sync, sync);
    return syncing;
  };
  const syncHost = (): void =>
    void hostIsBack().catch((error: unknown) => log.debug(`Open WebUI is not ready: ${reasonOf(error)}`));
  context.catalog.on('change', syncHost);

  const tooLarge = `This message is over the limit of ${LARGEST_REQUEST_MB} MB. Attach fewer or smaller images.`;
  const app = new Hono()
    .route('/', healthRoutes(link, host))
    .route('/', pageRoutes())
    .use(requireSecret(secret))
    .use(bodyLimit({ maxSize: LARGEST_REQUEST_MB * 2 ** 20, onError: (c) => c.text(tooLarge, 413) }))
    .route('/', replyRoutes(context, chats))
    .route('/', hostRoutes({ context, chats, prompts, syncHost }))
    .route('/', liveRoutes(status))
    .onError((error, c) => {
      log.error(`${c.req.path} failed: ${reasonOf(error)}`);
      return c.text('The Claw server could not handle this request. Its log says why.', 400);
    });

  const sockets = new WebSocketServer({ noServer: true, maxPayload: LARGEST_PAGE_FRAME_BYTES });
  const server = serve({
    fetch: app.fetch,
    hostname: listen.host,
    port: listen.port,
    websocket: { server: sockets },
  }) as Server;
  const close = async (): Promise<void> => {
    closing.abort();
    link.stop();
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
