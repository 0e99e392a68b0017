import { once } from 'node:events';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { Browser } from '@playwright/test';
import { test as base } from '../cli/command.ts';
import type { Account } from '../stack/open-webui-client.ts';
import { freePort, loopback } from '../stack/ports.ts';
import { type Env, type Launch, Service, type ServiceSpec } from '../stack/service.ts';
import { ChatPage } from '../support/chat-page.ts';

type Program = Pick<Launch, 'command'> & Partial<Launch> & Pick<ServiceSpec, 'isReady'>;

/** What a test puts around the stack's hosts, or in their place. */
export type Site = {
  dir: string;
  /** A first start's settings, on a port of its own and with the default way back. */
  firstStart: Env;
  /** Runs a program until the end of the test. */
  start(name: string, program: Program): Promise<Service>;
  /** Ends this after the programs, and before the stack's own services are back. */
  keep<Resource extends Disposable>(resource: Resource): Resource;
};

export const test = base.extend<{ site: Site }>({
  // The `owui` fixture restores the stack, so it has to end after this one.
  site: async ({ stack, owui: _ }, use, testInfo) => {
    const dir = mkdtempSync(join(stack.dir, 'site-'));
    const services = new Map<string, Service>();
    const kill = (): void => services.forEach((service) => void service.kill());
    process.on('exit', kill);
    using resources = new DisposableStack();
    const { STATE_DIR, SERVER_URL, ...settings } = stack.server.env;
    await use({
      dir,
      firstStart: { ...settings, PORT: String(await freePort()) },
      async start(name, { command, home = join(dir, name), env = {}, isReady }) {
        const service = new Service({ name, home, env, isReady, command: () => command });
        services.set(name, service);
        await service.start();
        return service;
      },
      keep: (resource) => resources.use(resource),
    });
    for (const [name, service] of services) {
      if (testInfo.status !== 'passed') writeFileSync(testInfo.outputPath(`site-${name}.log`), service.output());
      await service.stop('SIGKILL');
    }
    process.off('exit', kill);
  },
});

export async function acceptsConnections(port: number): Promise<boolean> {
  const socket = connect(port, loopback);
  return once(socket, 'connect').then(
    () => Boolean(socket.destroy()),
    () => false,
  );
}

/** A tab that is signed in at another address than the stack's. It is not yet opened. */
export async function tabAt(browser: Browser, origin: string, account: Account): Promise<ChatPage> {
  async function newPage({ token }: Account) {
    const storageState = { cookies: [], origins: [{ origin, localStorage: [{ name: 'token', value: token }] }] };
    const context = await browser.newContext({ baseURL: origin, storageState });
    await context.addCookies([{ name: 'token', value: token, url: origin }]);
    return context.newPage();
  }
  return new ChatPage(await newPage(account), newPage);
}
