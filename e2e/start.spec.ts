import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { READY, test } from './cli/command.ts';
import { freePort } from './stack/ports.ts';
import { defaultAnswer, expect, poll } from './support/index.ts';

test('a first start asks for Open WebUI and a sign-in, and a second asks nothing', async ({ stack, claw, chat }) => {
  const { admin, user, url } = stack.owui;
  await stack.stop('server');
  await claw.finish(stack.server.env, 'uninstall');
  const openClaw = { OPENCLAW_STATE_DIR: stack.gateway.stateDir };

  const first = claw.run(openClaw, { terminal: true, args: ['--port', String(await freePort())] });
  await first.answer("Open WebUI's address", ` ${url.replace('http://', '')}/ `);
  for (const [email, password] of [
    [admin.email, 'not the password'],
    [user.email, user.password],
  ]) {
    await first.answer('(leave it empty to use a token)', email);
    await first.answer('Password', password);
  }
  await poll(() => first.output.match(/did not accept that as an admin's sign-in/g)).toHaveLength(2);
  await first.answer('(leave it empty to use a token)', admin.email.toUpperCase());
  await first.answer('Password', admin.password);
  await first.shows(READY);
  await chat.open();
  await chat.ask('Hello');
  await expect(chat.lastReplyBody).toHaveText(defaultAnswer);
  expect(await first.stop()).toBe(0);

  const stateDir = join(claw.home, '.local/state/claw-webui');
  const stored = readdirSync(stateDir).map((file) => readFileSync(join(stateDir, file), 'latin1'));
  expect(stored.join()).toContain(url);
  const tokenHeader = admin.token.split('.')[0];
  for (const secret of [admin.password, tokenHeader, stack.gateway.token]) {
    expect(first.output + stored.join()).not.toContain(secret);
  }

  const second = claw.run(openClaw);
  await second.shows(READY);
  expect(second.output).not.toContain('Installed');
  expect(await second.stop()).toBe(0);
});

test('a token takes the place of a sign-in, and an update keeps the valves', async ({ stack, claw, owui }) => {
  await owui.setValves({ MAX_MODELS: 7 });
  await stack.stop('server');
  const start = claw.run({ PORT: String(await freePort()) }, { terminal: true });
  await start.answer("Open WebUI's address", stack.owui.url);
  await start.answer("The OpenClaw Gateway's address", stack.gateway.url);
  await start.answer("The Gateway's token", stack.gateway.token);
  await start.answer('(leave it empty to use a token)', '');
  await start.answer('API key or login token', stack.owui.admin.token);
  await start.shows(READY);
  expect(await owui.valves()).toMatchObject({ MAX_MODELS: 7 });
});

test('with no terminal, each missing or bad setting is named', async ({ stack, claw }) => {
  const env = { ...stack.server.env, STATE_DIR: undefined, PORT: String(await freePort()) };
  for (const [change, remedy] of [
    [{ OWUI_BASE_URL: '' }, 'Set OWUI_BASE_URL'],
    [{ GATEWAY_TOKEN: '' }, 'Set GATEWAY_TOKEN'],
    [{ OWUI_API_KEY: '' }, 'Set OWUI_API_KEY'],
    [{ OWUI_API_KEY: stack.owui.user.token }, "did not accept that as an admin's sign-in"],
    [{ PORT: 'eighty' }, 'PORT is not valid'],
    [{ PORT: stack.server.env.PORT }, `Port ${stack.server.env.PORT} is in use`],
  ] as const) {
    const fresh = { ...env, XDG_STATE_HOME: join(claw.home, remedy), ...change };
    expect(await claw.finish(fresh)).toEqual({ exitCode: 1, output: expect.stringContaining(remedy) });
  }
});

test("someone else's function is neither overwritten nor removed", async ({ stack, claw, owui }) => {
  await stack.stop('server');
  await claw.finish(stack.server.env, 'uninstall');
  const theirs = { id: 'openclaw', name: 'Their bridge', content: 'class Pipe:\n    pass\n' };
  await owui.request('POST', '/api/v1/functions/create', { ...theirs, meta: {} });
  try {
    expect(await claw.finish(stack.server.env)).toEqual({
      exitCode: 1,
      output: expect.stringContaining('"openclaw" (Their bridge) that claw-webui did not write'),
    });
    expect((await claw.finish(stack.server.env, 'uninstall')).output).toContain('Removed 0 functions');
    expect(await owui.request('GET', '/api/v1/functions/export')).toMatchObject([theirs]);
  } finally {
    await owui.request('DELETE', '/api/v1/functions/id/openclaw/delete');
  }
});

test('hosts that are down at the start are waited out', async ({ stack, claw }) => {
  await Promise.all([stack.stop('server'), stack.stop('owui'), stack.relays.gateway.block()]);
  const start = claw.run({ ...stack.server.env, OWUI_API_KEY: '' });
  await start.shows(`Open WebUI is not answering at ${stack.owui.url}`);
  await start.shows(`Gateway is not answering at ${stack.server.env.GATEWAY_URL}`);
  expect((await fetch(`${stack.server.url}/health`)).status).toBe(503);

  await stack.relays.server.block();
  await stack.start('owui');
  await start.shows(`Open WebUI cannot reach this server at ${stack.server.env.SERVER_URL}`);
  await stack.relays.server.unblock();
  await start.shows('Connected to Open WebUI');
  expect(start.output).not.toMatch(READY);

  await stack.relays.gateway.unblock();
  await start.shows(READY);
  expect((await fetch(`${stack.server.url}/health`)).status).toBe(200);
});

test('an Open WebUI with sign-in off is refused, unless a flag allows it', async ({ stack, claw }) => {
  await Promise.all([stack.stop('server'), stack.stop('owui')]);
  await stack.start('owui', { env: { WEBUI_AUTH: 'false' } });
  expect(await claw.finish({ ...stack.server.env, ALLOW_NO_SIGN_IN: 'false' })).toEqual({
    exitCode: 1,
    output: expect.stringContaining('has sign-in switched off'),
  });
  await claw.run(stack.server.env, { args: ['--allow-no-sign-in'] }).shows(READY);
});
