import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from '../../bin/launcher/paths.js';
import { createGateway, type GatewayInfo, type GatewayOptions, scriptedProvider, warmUp } from './gateway.ts';
import { installOpenClaw, installOpenWebui } from './installs.ts';
import { ScriptedModel } from './model/scripted-model.ts';
import { serveModel } from './model/serve.ts';
import { createOpenWebui } from './open-webui.ts';
import { type Account, OpenWebuiClient } from './open-webui-client.ts';
import { freePort, loopback } from './ports.ts';
import { createPostgres } from './postgres.ts';
import { withProgress } from './progress.ts';
import { type Relay, startRelay } from './relay.ts';
import { type Env, Service } from './service.ts';

export type ServiceName = 'gateway' | 'owui' | 'server';
/** Named after the service behind it. */
export type RelayName = 'gateway' | 'server';

export type StackInfo = {
  /** This run's temporary folder. */
  dir: string;
  modelUrl: string;
  gateway: GatewayInfo;
  owui: { url: string; admin: Account; user: Account };
  server: { url: string; stateDir: string; env: Env };
  logs: Record<ServiceName, string>;
};

export type Stack = {
  info: StackInfo;
  model: ScriptedModel;
  services: Record<ServiceName, Service>;
  relays: Record<RelayName, Relay>;
  /** Starts our server afresh, with an empty store, from a checkout's build. */
  serve(checkout: string): Promise<void>;
  /** Undoes what a test did to the services, the relays and the model. */
  restore(): Promise<void>;
};

/** Without `gateway`, the agent's model is the scripted one. */
export type StackOptions = { gateway?: GatewayOptions; owuiEnv?: Env };

/** Starts everything but our server. The stack lasts as long as this process, and leaves nothing behind. */
export async function startStack(options: StackOptions = {}): Promise<Stack> {
  const [gatewayProgram, owuiProgram] = await Promise.all([installOpenClaw(), installOpenWebui()]);
  const dir = mkdtempSync(join(tmpdir(), 'claw-'));
  const started: Service[] = [];
  endWithProcess(started, dir);

  const model = new ScriptedModel();
  const modelUrl = await serveModel(model);
  const gatewayOptions = options.gateway ?? { provider: scriptedProvider(modelUrl) };
  const gateway = await createGateway(gatewayProgram, join(dir, 'gateway'), gatewayOptions);
  const owuiEnv: Env = { RAG_OPENAI_API_BASE_URL: modelUrl, ...options.owuiEnv };
  if (process.env.CLAW_POSTGRES?.trim()) {
    const postgres = await createPostgres(join(dir, 'postgres'));
    started.push(postgres.service);
    await withProgress('Starting Postgres', () => postgres.service.start());
    owuiEnv.DATABASE_URL = postgres.url;
  }
  const owui = await createOpenWebui(owuiProgram, join(dir, 'owui'), owuiEnv);
  started.push(gateway.service, owui.service);

  const [accounts] = await Promise.all([
    withProgress('Starting Open WebUI', async () => {
      await owui.service.start();
      const admin = await new OpenWebuiClient(owui.url).createAccount('Admin', 'admin');
      return { admin, user: await new OpenWebuiClient(owui.url, admin.token).createAccount('User', 'user') };
    }),
    withProgress('Starting the Gateway', async () => {
      await gateway.service.start();
      if (!options.gateway) await warmUp(gateway.info);
    }),
  ]);

  const port = await freePort();
  const relays = { gateway: await startRelay(gateway.info.port), server: await startRelay(port) };
  const stateDir = join(dir, 'server/state');
  const env = {
    OWUI_BASE_URL: owui.url,
    OWUI_API_KEY: accounts.admin.token,
    GATEWAY_URL: `ws://${loopback}:${relays.gateway.port}`,
    GATEWAY_TOKEN: gateway.info.token,
    STATE_DIR: stateDir,
    PORT: String(port),
    SERVER_URL: `http://${loopback}:${relays.server.port}`,
  };
  let checkout = root;
  const server = new Service({
    name: 'The Claw server',
    home: join(dir, 'server'),
    command: () => [process.execPath, join(checkout, 'dist/server/cli.js')],
    env,
    isReady: (output) => /^Ready/m.test(output),
  });
  started.push(server);

  async function restoreHosts(): Promise<void> {
    model.reset();
    for (const relay of Object.values(relays)) relay.unblock();
    await Promise.all([gateway.service.restore(), owui.service.restore()]);
  }

  return {
    info: {
      dir,
      modelUrl,
      gateway: gateway.info,
      owui: { url: owui.url, ...accounts },
      server: { url: `http://${loopback}:${port}`, stateDir, env },
      logs: { gateway: gateway.service.log, owui: owui.service.log, server: server.log },
    },
    model,
    services: { gateway: gateway.service, owui: owui.service, server },
    relays,
    async serve(from) {
      checkout = from;
      await server.stopSoon();
      rmSync(stateDir, { recursive: true, force: true });
      await restoreHosts();
      await server.start();
    },
    async restore() {
      await restoreHosts();
      await server.restore();
    },
  };
}

function endWithProcess(services: Service[], dir: string): void {
  process.on('exit', () => {
    for (const service of services) service.kill();
    rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  });
  let stopping = false;
  // Ctrl-C arrives more than once: from the terminal, and from each parent that passes it on.
  async function stop(): Promise<void> {
    if (stopping) return;
    stopping = true;
    // A start that is still under way now fails, which is no fault to report.
    process.setUncaughtExceptionCaptureCallback(() => {});
    await Promise.all(services.map((service) => service.stopSoon()));
    process.exit();
  }
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'disconnect']) process.on(event, stop);
}
