import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { READY } from '../cli/command.ts';
import { loopback } from '../stack/ports.ts';
import { answersOk } from '../stack/service.ts';
import { expect } from '../support/index.ts';
import type { StackHandle } from '../support/stack.ts';
import { expectMainJob } from './main-job.ts';
import { canMakeNamespaces, Namespace, publish } from './namespace.ts';
import { type Site, test } from './site.ts';

test.skip(!canMakeNamespaces, 'Network namespaces need root and iproute2.');

const portOf = (url: string): number => Number(new URL(url).port);

async function moveOpenWebui(stack: StackHandle, site: Site): Promise<Namespace> {
  const container = site.keep(new Namespace(site.dir));
  const launch = await stack.command('launch', 'owui');
  await stack.stop('owui', 'SIGKILL');
  site.keep(await publish(portOf(stack.owui.url), { at: loopback, from: container.address }));
  const command = container.inside([...launch.command, '--host', '0.0.0.0']);
  await site.start('owui', { ...launch, command, isReady: () => answersOk(`${stack.owui.url}/health`) });
  return container;
}

async function moveGateway(stack: StackHandle, site: Site) {
  const machine = site.keep(new Namespace(site.dir));
  const launch = await stack.command('launch', 'gateway');
  await stack.stop('gateway');
  site.keep(await publish(portOf(stack.modelUrl), { at: machine.bridge, from: loopback }));
  const config = readFileSync(join(stack.gateway.stateDir, 'openclaw.json'), 'utf8');
  const env = { ...launch.env, HOME: launch.home, OPENCLAW_CONFIG_PATH: join(site.dir, 'openclaw.json') };
  writeFileSync(env.OPENCLAW_CONFIG_PATH, config.replace('"loopback"', '"lan"').replaceAll(loopback, machine.bridge));
  const address = `${machine.address}:${stack.gateway.port}`;
  const isReady = () => answersOk(`http://${address}/readyz`);
  await site.start('gateway', { ...launch, env, command: machine.inside(launch.command), isReady });
  function openclaw(args: string[]) {
    const [program, ...rest] = machine.inside([...launch.command.slice(0, 2), ...args]);
    return promisify(execFile)(program, rest, { env });
  }
  return { address, openclaw };
}

test('with each host in a namespace, the first start finds the way back and pairs', async ({
  stack,
  site,
  claw,
  chat,
  model,
}) => {
  await stack.stop('server');
  const [container, gateway] = await Promise.all([moveOpenWebui(stack, site), moveGateway(stack, site)]);
  const { bridge } = container;
  const { PORT } = site.firstStart;
  const env = { ...site.firstStart, GATEWAY_URL: gateway.address };

  async function expectAdvice(settings: object, advice: string): Promise<void> {
    const start = claw.run({ ...env, ...settings });
    await start.shows(/Open WebUI cannot reach this server.*\n.*Waiting/);
    expect(start.output).toContain(advice);
    await start.stop();
  }

  await test.step("without a name for this machine, the advice is the bridge's address", () =>
    expectAdvice({}, `Start with "HOST=${bridge} SERVER_URL=http://${bridge}:${PORT}"`));

  await test.step('a firewall is named', async () => {
    using _ = container.firewall(portOf(stack.owui.url));
    await expectAdvice({}, `Let it through to port ${PORT}, and start with HOST=${bridge}`);
  });

  container.nameBridge('host.docker.internal');
  const SERVER_URL = `http://host.docker.internal:${PORT}`;
  await test.step('the right SERVER_URL is not enough while HOST is loopback', () =>
    expectAdvice({ SERVER_URL }, `listens on 127.0.0.1 only. Start with "HOST=${bridge} SERVER_URL=${SERVER_URL}"`));

  await test.step('in a terminal, one sign-in and Enter are enough', async () => {
    const first = claw.run({ ...env, OWUI_API_KEY: '' }, { terminal: true });
    await first.answer('(leave it empty to use a token)', stack.owui.admin.email);
    await first.answer('Password', stack.owui.admin.password);
    await first.answer(`Use HOST=${bridge} SERVER_URL=${SERVER_URL} from now on?`, '');
    await first.shows('Connected to Open WebUI');
    await first.shows('openclaw devices approve');
    expect(first.output).not.toMatch(READY);
    const approve = [...first.output.matchAll(/"openclaw (devices approve \S+)"/g)].at(-1)?.[1] ?? '';
    await gateway.openclaw(approve.split(' '));
    await first.shows(READY);
    await expectMainJob(chat, model);
    expect(await first.stop()).toBe(0);
  });

  await test.step('the next start needs no setting', async () => {
    const second = claw.run({});
    await second.shows(READY);
    expect(await claw.finish({}, 'doctor')).toMatchObject({ exitCode: 0 });
    await second.stop();
  });
});
