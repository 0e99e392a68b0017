import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type GatewayAddress, gatewayRequest } from './gateway-client.ts';
import { freePort, loopback } from './ports.ts';
import { answersOk, type Env, Service } from './service.ts';

/** An OpenAI-compatible provider, as OpenClaw's config describes one. Its first model is the default. */
export type Provider = { id: string; baseUrl: string; apiKey: string; models: [ProviderModel, ...ProviderModel[]] };
type ProviderModel = { id: string; name: string; [setting: string]: unknown };

export type GatewayOptions = { provider: Provider; tools?: object; env?: Env };
export type GatewayInfo = GatewayAddress & { port: number; stateDir: string; workspace: string };

export function scriptedProvider(baseUrl: string): Provider {
  const common = {
    input: ['text'],
    contextWindow: 128_000,
    maxTokens: 4096,
    cost: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
    compat: { supportsUsageInStreaming: true },
  };
  const reasoning = { reasoning: true, compat: { ...common.compat, supportsReasoningEffort: true } };
  return {
    id: 'scripted',
    baseUrl,
    apiKey: 'unused',
    models: [
      { ...common, id: 'vision', name: 'Scripted Vision', input: ['text', 'image'] },
      { ...common, id: 'reasoner', name: 'Scripted Reasoner', ...reasoning },
      { ...common, id: 'small', name: 'Scripted Small', contextWindow: 32_000 },
    ],
  };
}

export async function createGateway(
  program: string,
  home: string,
  options: GatewayOptions,
): Promise<{ service: Service; info: GatewayInfo }> {
  const port = await freePort();
  const stateDir = join(home, '.openclaw');
  const workspace = join(stateDir, 'workspace');
  const info = { url: `ws://${loopback}:${port}`, token: randomUUID(), port, stateDir, workspace };
  for (const folder of [workspace, join(home, 'bin')]) mkdirSync(folder, { recursive: true });
  writeFileSync(join(stateDir, 'openclaw.json'), JSON.stringify(config(info, options), null, 2));
  const service = new Service({
    name: 'The Gateway',
    home,
    command: () => [process.execPath, program, 'gateway', 'run'],
    env: {
      // A test's scripted `claude` goes in the first folder, where it wins over a real one.
      PATH: [join(home, 'bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
      OPENCLAW_PATH_BOOTSTRAPPED: '1',
      OPENCLAW_STATE_DIR: stateDir,
      OPENCLAW_NO_RESPAWN: '1',
      OPENCLAW_DISABLE_BONJOUR: '1',
      OPENCLAW_NO_AUTO_UPDATE: '1',
      OPENCLAW_OFFLINE: '1',
      OPENCLAW_SKIP_CHANNELS: '1',
      OPENCLAW_EXEC_SHELL_SNAPSHOT: '0',
      DO_NOT_TRACK: '1',
      ...options.env,
    },
    isReady: () => answersOk(`http://${loopback}:${port}/readyz`),
  });
  return { service, info };
}

/** The first turn after a start loads the agent's runtime, which takes seconds. */
export async function warmUp(gateway: GatewayAddress): Promise<void> {
  const sessionKey = 'agent:main:warm-up';
  const runId = randomUUID();
  await gatewayRequest(gateway, 'chat.send', { sessionKey, message: 'Hello', idempotencyKey: runId });
  await gatewayRequest(gateway, 'agent.wait', { runId, timeoutMs: 60_000 });
  await gatewayRequest(gateway, 'sessions.delete', { key: sessionKey });
}

function config({ port, token, stateDir, workspace }: GatewayInfo, options: GatewayOptions): object {
  const { id, ...provider } = options.provider;
  return {
    gateway: {
      ...{ mode: 'local', bind: 'loopback', port, auth: { mode: 'token', token } },
      // The benchmark compares us with Open WebUI's stock connection to this endpoint.
      http: { endpoints: { chatCompletions: { enabled: true } } },
    },
    logging: { file: join(stateDir, 'openclaw.log') },
    models: {
      mode: 'replace',
      catalogRefresh: { enabled: false },
      providers: { [id]: { api: 'openai-completions', ...provider } },
    },
    agents: {
      ownership: 'explicit',
      defaults: {
        model: { primary: `${id}/${provider.models[0].id}` },
        skipBootstrap: true,
        systemAgent: { agentId: 'main' },
        heartbeat: { agentId: 'main' },
      },
      entries: { main: { workspace }, 'title-gen': { workspace: `${workspace}-title` } },
    },
    tools: options.tools,
    // The rest switches off outward traffic and background jobs.
    update: { checkOnStart: false },
    telemetry: { enabled: false },
    discovery: { mdns: { mode: 'off' } },
    plugins: { entries: { 'memory-core': { config: { dreaming: { enabled: false } } } } },
    memory: { search: { enabled: false } },
  };
}
