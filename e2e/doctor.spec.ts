import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base } from './cli/command.ts';
import { expectFaults } from './cli/doctor.ts';
import { faultyProxy } from './cli/faulty-proxy.ts';
import { outerAddress, relayToGateway } from './cli/gateway-relay.ts';
import { addFunction, deleteFunction, editFunction, hideFromImports, toggleFunction } from './support/functions.ts';
import { expect } from './support/index.ts';

const GATEWAY = 'Gateway: address, token, pairing and scopes';
const HOST_ANSWERS = 'Function "openclaw_host" answers';
const HOST = 'Function "openclaw_host" is current';
const PIPE = 'Function "openclaw" is current';

const test = base.extend<{ finds(faults: Record<string, string>, change?: object): Promise<void> }>({
  finds: ({ stack, claw }, use) =>
    use(async (faults, change) =>
      expectFaults(await claw.finish({ ...stack.server.env, ...change }, 'doctor'), faults),
    ),
});

test('doctor passes a working installation with no sign-in and no setting', async ({ stack, claw }) => {
  const { exitCode, output } = await claw.finish({ STATE_DIR: stack.server.stateDir }, 'doctor');
  expect(output.trim().split('\n')).toEqual(
    [
      'This server',
      'Open WebUI',
      HOST_ANSWERS,
      PIPE,
      HOST,
      "Open WebUI's workers",
      "Open WebUI's internals",
      'No other bridge to OpenClaw',
      'Valves',
      'The way back to this server',
      'Page script',
      "The page's socket",
      GATEWAY,
      'Agent "main"',
      "This server's own connections",
    ].map((title) => `ok    ${title}`),
  );
  expect(exitCode).toBe(0);
});

test('doctor names each wrong setting and broken link', async ({ stack, claw, owui, finds }) => {
  await finds({ [GATEWAY]: 'Set GATEWAY_TOKEN' }, { GATEWAY_TOKEN: 'wrong' });
  await finds({ 'Open WebUI': 'is not Open WebUI' }, { OWUI_BASE_URL: stack.modelUrl });
  await finds({ 'This server': 'is not claw-webui' }, { PORT: new URL(stack.owui.url).port });
  await finds({ [PIPE]: 'another SERVER_URL', [HOST]: 'another SERVER_URL' }, { SERVER_URL: stack.server.url });
  await finds({ [HOST_ANSWERS]: 'another STATE_DIR' }, { STATE_DIR: claw.home });

  await owui.setValves({ AGENT_ID: 'nobody', MAX_MODELS: 0, USER_AGENTS: 'ada@example.com=ada' });
  await stack.relays.server.block();
  await finds({
    Valves: 'The valve MAX_MODELS',
    'The way back to this server': 'SERVER_URL',
    'Agent "nobody"': 'Set the valve AGENT_ID to one of: main',
    'Agent "ada"': 'claw-webui guests ada',
  });
  await stack.relays.server.unblock();
  await owui.restoreValves();

  await stack.relays.gateway.block();
  await finds({ [GATEWAY]: 'is not answering' });
  await finds({ "This server's own connections": 'not connected to the Gateway' }, { GATEWAY_URL: stack.gateway.url });
  await stack.relays.gateway.unblock();

  await stack.stop('server');
  await finds({ 'This server': 'Start "claw-webui"' });
});

test('doctor names a device that is not paired, and one without scopes', async ({ stack, claw, gateway, finds }) => {
  test.skip(!outerAddress, 'This machine has no address but loopback.');
  using unpaired = await relayToGateway(stack.gateway.url, { localAddress: outerAddress });
  const run = await claw.finish({ ...stack.server.env, STATE_DIR: claw.home, GATEWAY_URL: unpaired.url }, 'doctor');
  expectFaults(run, { [HOST_ANSWERS]: 'STATE_DIR', [GATEWAY]: 'openclaw devices approve' });
  await gateway.request('device.pair.reject', { requestId: /approve ([\da-f-]{36})/.exec(run.output)?.[1] });

  // From outside, a connection that shows no device is greeted with no scopes.
  const rewrite = (frame: string) => frame.replace(/,"device":\{[^}]*\}/, '');
  using unscoped = await relayToGateway(stack.gateway.url, { localAddress: outerAddress, rewrite });
  await finds({ [GATEWAY]: 'did not grant operator.read' }, { GATEWAY_URL: unscoped.url });
});

test('doctor names what a proxy keeps from the page', async ({ stack, finds }) => {
  for (const [path, remedy] of [
    ['/static/loader.js', 'let Open WebUI answer it'],
    ['/claw/page.js', 'not cache it'],
  ] as const) {
    using proxy = await faultyProxy(stack.owui.url, { [path]: '// From the cache' });
    await finds({ 'Page script': remedy, "The page's socket": 'pass on WebSockets' }, { OWUI_BASE_URL: proxy.url });
  }
});

test('doctor names each fault of the functions, and "install" mends them', async ({ stack, claw, owui, finds }) => {
  const install = async () => expect(await claw.finish(stack.server.env, 'install')).toMatchObject({ exitCode: 0 });
  const loader = async () => (await owui.fetch('GET', '/static/loader.js')).text();
  // Has the valves put back afterwards.
  await owui.setValves({});
  try {
    await editFunction(owui, 'openclaw', (content) => `${content}\n# Mine\n`);
    await editFunction(owui, 'openclaw_host', (content) => content.replace('claw_webui: ', 'claw_webui: earlier'));
    await finds({ [PIPE]: 'edited by hand', [HOST]: 'another version' });

    await editFunction(owui, 'openclaw', (content) => content.replace('claw_webui: ', 'theirs: '));
    await finds({ [PIPE]: 'Another function has taken its id', [HOST]: 'another version' });
    await deleteFunction(owui, 'openclaw');
    await finds({ [PIPE]: 'It is missing', [HOST]: 'another version' });

    await editFunction(owui, 'openclaw_host', (content) => content.replace('"missing": ', '"missing": 1 / 0 or '));
    await finds({ [HOST_ANSWERS]: 'It fails (hello answered 500' });

    await toggleFunction(owui, 'openclaw_host');
    await finds({ [HOST_ANSWERS]: 'switched off' });
    await install();
    await owui.setValves({ MAX_MODELS: 7 });

    await toggleFunction(owui, 'openclaw');
    await deleteFunction(owui, 'openclaw_host');
    expect((await fetch(`${stack.server.url}/health`)).status).toBe(503);
    await finds({ [PIPE]: 'Switch it on', [HOST]: 'It is missing' });
    // Its routes outlive it, until a page is loaded.
    expect(await loader()).not.toContain('/claw/');
    await install();
    await toggleFunction(owui, 'openclaw');

    await using _original = await addFunction(owui, 'openclaw_gateway');
    await using _gone = await hideFromImports(owui, 'open_webui.tasks', 'stop_task');
    await editFunction(owui, 'openclaw_host');
    await finds({
      [PIPE]: 'Switch it on',
      "Open WebUI's internals": 'lacks tasks.stop_task',
      'No other bridge to OpenClaw': 'openclaw_gateway is switched on',
    });
  } finally {
    await install();
  }
  await finds({});
  expect(await owui.valves()).toMatchObject({ MAX_MODELS: 7 });
});

test('a damaged store stops every command, and stays as it is', async ({ stack, claw }) => {
  const [file, damaged] = [join(claw.home, 'claw.sqlite'), 'No database.\n'.repeat(100)];
  writeFileSync(file, damaged);
  for (const command of ['doctor', 'start']) {
    expect(await claw.finish({ ...stack.server.env, STATE_DIR: claw.home }, command)).toEqual({
      exitCode: 1,
      output: expect.stringMatching(/^The store .* is damaged .* Restore/),
    });
  }
  expect(readFileSync(file, 'utf8')).toBe(damaged);
});
