import { test } from '../cli/command.ts';
import { expectFaults } from '../cli/doctor.ts';
import { outerAddress, relayToGateway } from '../cli/gateway-relay.ts';
import { addConfinedAgent, removeGuests } from '../guests/fixtures.ts';

const GATEWAY = 'Gateway: address, token, pairing and scopes';

test('doctor names a Gateway that speaks another protocol', async ({ stack, claw }) => {
  const rewrite = (frame: string) => frame.replace(/"(min|max)Protocol":\d+/g, '"$1Protocol":99');
  using relay = await relayToGateway(stack.gateway.url, { rewrite });
  expectFaults(await claw.finish({ ...stack.server.env, GATEWAY_URL: relay.url }, 'doctor'), {
    [GATEWAY]: 'Update OpenClaw or claw-webui',
  });
});

test("doctor names our device, and then the guests', until each is paired", async ({ stack, claw, gateway }) => {
  test.skip(!outerAddress, 'This machine has no address but loopback.');
  using relay = await relayToGateway(stack.gateway.url, { localAddress: outerAddress });
  const doctor = () => claw.finish({ ...stack.server.env, GATEWAY_URL: relay.url }, 'doctor');
  await using undo = new AsyncDisposableStack();
  await addConfinedAgent('guest');
  undo.defer(() => removeGuests('guest'));

  for (const check of [GATEWAY, 'Connection for guests']) {
    const unpaired = await doctor();
    expectFaults(unpaired, { [check]: 'openclaw devices approve' });
    const requestId = /approve ([\da-f-]{36})/.exec(unpaired.output)?.[1];
    const { device } = await gateway.request<{ device: { deviceId: string } }>('device.pair.approve', { requestId });
    undo.defer(() => gateway.request('device.pair.remove', { deviceId: device.deviceId }));
  }
  expectFaults(await doctor(), {});
});

// The `owui` fixture brings Open WebUI back with its usual settings.
test('doctor names an Open WebUI without sign-in, unless that was accepted', async ({ stack, claw, owui: _ }) => {
  await stack.stop('owui', 'SIGKILL');
  await stack.start('owui', { env: { WEBUI_AUTH: 'False' } });
  expectFaults(await claw.finish(stack.server.env, 'doctor'), { 'Open WebUI': 'has sign-in switched off' });
  expectFaults(await claw.finish(stack.server.env, 'doctor', '--allow-no-sign-in'), {});
});
