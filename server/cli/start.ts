import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { type App, startApp } from '../app.ts';
import type { LinkState } from '../gateway/link.ts';
import type { Log } from '../log.ts';
import { connectHost, type Server } from './connect-host.ts';
import type { Gateway, Setup } from './setup.ts';

const CLOSE_LIMIT_MS = 2000;

function explainListenError(error: NodeJS.ErrnoException, { host, port }: Setup['listen']): Error {
  if (error.code === 'EADDRINUSE') {
    return new Error(
      `Port ${port} is in use on ${host}. Stop what uses it (claw-webui may be running already), or set PORT.`,
    );
  }
  if (error.syscall !== 'listen' && error.syscall !== 'getaddrinfo') return error;
  return new Error(
    `Cannot listen on ${host}, port ${port} (${error.code}). Set HOST to an address of this machine, and PORT to one above 1023.`,
  );
}

function closeOnSignal(server: Server, setup: Setup): void {
  let closing = false;
  // Ctrl-C arrives twice: from the terminal, and from the launcher that passes it on.
  async function close(): Promise<void> {
    if (closing) return;
    closing = true;
    await Promise.race([server.app.close(), delay(CLOSE_LIMIT_MS)]);
    setup.database.close();
    process.exit(0);
  }
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, close);
}

async function serve(setup: Setup, gateway: Gateway, log: Log): Promise<App> {
  const { database, secret, listen } = setup;
  const app = await startApp({
    database,
    log,
    secret,
    owuiBaseUrl: await setup.owuiBaseUrl(),
    gatewayUrl: gateway.url,
    gatewayToken: gateway.token,
    listen,
  }).catch((error: Error) => {
    throw explainListenError(error, listen);
  });
  log.info(`Listening on ${listen.host}, port ${listen.port}.`);

  function report(state: LinkState): void {
    if (state.up) {
      setup.rememberGateway(gateway);
      log.info(`Connected to the OpenClaw Gateway ${state.facts.version} at ${gateway.url}.`);
    } else {
      log.warn(`${state.fault.remedy} Waiting ...`);
    }
  }
  app.link.on('state', report);
  if (app.link.outcome) report(app.link.outcome);
  return app;
}

/** Resolves once all is ready. The server then runs until a signal ends it. */
export async function start(setup: Setup): Promise<void> {
  const { terminal } = setup;
  const log = terminal.log(setup.given.LOG_LEVEL);
  const owuiBaseUrl = await setup.owuiBaseUrl();
  const gateway = await setup.gateway();
  const server: Server = {
    app: await serve(setup, gateway, log),
    async restart() {
      await this.app.close();
      this.app = await serve(setup, gateway, log);
    },
  };
  closeOnSignal(server, setup);
  // One chat's stray failure must not end every other chat.
  process.on('unhandledRejection', (error) => log.error(error instanceof Error ? (error.stack ?? '') : String(error)));

  await connectHost(setup, server, log);
  setup.rememberAddresses();
  log.info(`Connected to Open WebUI at ${owuiBaseUrl}, both ways.`);
  const { link } = server.app;
  while (!link.state.up) await once(link, 'state');
  terminal.print(`Ready. Open or reload ${owuiBaseUrl} and pick an OpenClaw model.`);
  if (terminal.canAsk) terminal.print('The agent answers there for as long as this runs. Ctrl-C stops it.');
}
