import { randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { expect, test } from './support/index.ts';

/** The local and remote hosts of a process's TCP and UDP sockets, in the kernel's hexadecimal. */
function socketHosts(pid) {
  const links = readdirSync(`/proc/${pid}/fd`).map((fd) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${fd}`);
    } catch {
      return 'closed meanwhile';
    }
  });
  return readdirSync(`/proc/${pid}/net`)
    .filter((table) => /^(tcp|udp)6?$/.test(table))
    .flatMap((table) => readFileSync(`/proc/${pid}/net/${table}`, 'utf8').trim().split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter((row) => links.includes(`socket:[${row[9]}]`))
    .flatMap(([, local, remote]) => (remote.endsWith(':0000') ? [local] : [local, remote]))
    .map((address) => address.split(':')[0]);
}

test('every service listens and connects on loopback only', async ({ stack }) => {
  test.skip(process.platform !== 'linux', 'Reads /proc');
  const loopback = /^(0100007F|0{24}01000000|0{16}FFFF00000100007F)$/;

  for (const service of ['gateway', 'owui', 'server'] as const) {
    const hosts = socketHosts(await stack.pid(service));
    expect(hosts, service).not.toEqual([]);
    for (const host of hosts) expect(host, service).toMatch(loopback);
  }
});

test('the real agent loop runs the tools that a script calls, in a home of its own', async ({
  stack,
  model,
  gateway,
}) => {
  const script = await model.script([
    [{ tools: [{ name: 'exec', args: { command: 'echo "home=$HOME sum=$((6 * 7))"' } }, { name: 'session_status' }] }],
    [{ gate: 'answer' }, { text: 'Done.' }],
  ]);
  const runId = randomUUID();
  const sessionKey = `agent:main:${runId}`;

  await gateway.request('chat.send', { sessionKey, message: script.prompt(), idempotencyKey: runId });
  await script.reached('answer');

  const [, second] = await script.requests();
  expect(second.text).toContain(`home=${stack.dir}/gateway sum=42`);
  expect(second.body.messages.findLast(({ role }) => role === 'tool').content).toContain(sessionKey);

  await script.release('answer');
  expect(await gateway.request('agent.wait', { runId })).toMatchObject({ status: 'ok' });
});

test('a blocked relay hides a service that is still running', async ({ stack }) => {
  const health = (url) => fetch(`${url.replace('ws:', 'http:')}/healthz`).then((response) => response.status);
  const relayed = stack.server.env.GATEWAY_URL;

  await stack.relays.gateway.block();
  await expect(health(relayed)).rejects.toThrow();
  expect(await health(stack.gateway.url)).toBe(200);

  await stack.relays.gateway.unblock();
  expect(await health(relayed)).toBe(200);
});
