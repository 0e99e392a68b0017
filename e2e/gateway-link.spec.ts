import { READY, test } from './cli/command.ts';
import { outerAddress, relayToGateway } from './cli/gateway-relay.ts';
import { defaultAnswer, expect, poll } from './support/index.ts';

const SERVING = 'Connected to Open WebUI';

test('a wrong token gets its remedy in the terminal and in the chat', async ({ stack, claw, chat }) => {
  const remedy = 'Set GATEWAY_TOKEN to gateway.auth.token';
  await stack.stop('server');
  const start = claw.run({ ...stack.server.env, GATEWAY_TOKEN: 'not-the-token' });
  await start.shows(remedy);
  await start.shows(SERVING);
  await chat.open();
  await chat.send('Hello');
  await expect(chat.lastReply).toContainText(remedy);
  expect(start.output).not.toMatch(READY);
});

test('another protocol gets its remedy in the terminal and in the chat', async ({ stack, claw, chat }) => {
  const remedy = 'Update OpenClaw or claw-webui, whichever is older';
  using relay = await relayToGateway(stack.gateway.url, {
    rewrite: (frame) => frame.replaceAll('Protocol":4', 'Protocol":3'),
  });
  await stack.stop('server');
  const start = claw.run({ ...stack.server.env, GATEWAY_URL: relay.url });
  await start.shows(remedy);
  await start.shows(SERVING);
  await chat.open();
  await chat.send('Hello');
  await expect(chat.lastReply).toContainText(remedy);
});

test('an unpaired server shows the approve command, and connects once approved', async ({
  stack,
  claw,
  chat,
  gateway,
}) => {
  test.skip(!outerAddress, 'This machine has no address but loopback.');
  using relay = await relayToGateway(stack.gateway.url, { localAddress: outerAddress });
  await stack.stop('server');
  const start = claw.run({ ...stack.server.env, STATE_DIR: claw.home, GATEWAY_URL: relay.url });
  const approve = /openclaw devices approve ([\da-f-]{36})/;
  await start.shows(approve);
  const [command = '', requestId] = approve.exec(start.output) ?? [];
  await start.shows(SERVING);
  await chat.open();
  await chat.ask('Hello');
  await expect(chat.lastReply).toContainText(command);

  const { device } = await gateway.request<{ device: { deviceId: string } }>('device.pair.approve', { requestId });
  await start.shows(READY);
  await chat.open();
  await chat.ask('Hello again');
  await expect(chat.lastReplyBody).toHaveText(defaultAnswer);
  await gateway.request('device.pair.remove', { deviceId: device.deviceId });
});

test('while the Gateway does not answer, its models stay listed and a message waits for it', async ({
  stack,
  owui,
  chat,
}) => {
  const remedy = `The OpenClaw Gateway is not answering at ${stack.server.env.GATEWAY_URL}`;
  async function models() {
    const { data } = await owui.request<{ data: { id: string }[] }>('GET', '/api/models?refresh=true');
    return data.map(({ id }) => id).filter((id) => id.startsWith('openclaw.'));
  }
  await poll(models).toContainEqual(expect.stringContaining('reasoner'));
  const known = await models();

  await stack.relays.gateway.block();
  await poll(() => stack.output('server')).toContain(remedy);
  await stack.stop('server');
  await stack.start('server', { wait: false });
  await poll(() => stack.output('server')).toContain(SERVING);
  expect(await models()).toEqual(known);

  await chat.open();
  await chat.send('Hello');
  await expect(chat.lastReply).toContainText(remedy);
  await stack.relays.gateway.unblock();
  await chat.waitUntilDone();
  await expect(chat.lastReplyBody).toHaveText(defaultAnswer);
});
