import { test } from './cli/command.ts';
import { expect } from './support/index.ts';

const faultsIn = (output: string) => output.match(/(?<=^FAULT ).*/gm) ?? [];

test('doctor passes a working installation with no sign-in and no setting', async ({ stack, claw }) => {
  const { exitCode, output } = await claw.finish({ STATE_DIR: stack.server.stateDir }, 'doctor');
  expect(output.match(/(?<=^ok +)\S.*/gm)).toEqual([
    'This server',
    'Open WebUI',
    'Both functions',
    "Open WebUI's internals",
    'The way back to this server',
    'Page script',
    'Valves',
    'Gateway: address, token, pairing and scopes',
    'Agent "main"',
  ]);
  expect(exitCode).toBe(0);
});

test('doctor names each fault with its remedy', async ({ stack, claw, owui }) => {
  async function expectFaults(change: object, faults: Record<string, string>) {
    const { exitCode, output } = await claw.finish({ ...stack.server.env, ...change }, 'doctor');
    expect(faultsIn(output)).toEqual(Object.keys(faults));
    for (const remedy of Object.values(faults)) expect(output).toContain(remedy);
    expect(exitCode).toBe(1);
  }

  await expectFaults(
    { GATEWAY_TOKEN: 'wrong' },
    { 'Gateway: address, token, pairing and scopes': 'Set GATEWAY_TOKEN' },
  );
  await expectFaults({ OWUI_BASE_URL: stack.modelUrl }, { 'Open WebUI': 'is not Open WebUI' });
  await expectFaults({ SERVER_URL: stack.server.url }, { 'Both functions': 'another SERVER_URL' });
  await expectFaults({ STATE_DIR: claw.home }, { 'Both functions': 'another STATE_DIR' });

  await owui.setValves({ AGENT_ID: 'nobody', MAX_MODELS: 0 });
  await stack.relays.server.block();
  await expectFaults(
    {},
    {
      'The way back to this server': 'SERVER_URL',
      Valves: 'The valve MAX_MODELS',
      'Agent "nobody"': 'Set the valve AGENT_ID to one of: main',
    },
  );
  await stack.relays.server.unblock();

  await stack.stop('server');
  await owui.request('POST', '/api/v1/functions/id/openclaw/toggle');
  await expectFaults(
    {},
    { 'This server': 'Start "claw-webui"', 'Both functions': 'openclaw is missing or switched off' },
  );
});
