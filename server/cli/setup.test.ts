import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { GivenSettings } from '../settings/startup.ts';
import { Setup } from './setup.ts';
import { Terminal } from './terminal.ts';

let HOME: string;

const setup = (given: GivenSettings = {}) =>
  new Setup({ STATE_DIR: join(HOME, 'state'), ...given }, Object.assign(new Terminal(), { canAsk: false }), { HOME });

function configure(port: number, token: string) {
  mkdirSync(join(HOME, '.openclaw'), { recursive: true });
  writeFileSync(join(HOME, '.openclaw/openclaw.json'), JSON.stringify({ gateway: { port, auth: { token } } }));
}

async function connectOnce(given?: GivenSettings) {
  const first = setup(given);
  first.rememberGateway(await first.gateway());
}

beforeEach(() => {
  HOME = mkdtempSync(join(tmpdir(), 'claw-home-'));
});
afterEach(() => rmSync(HOME, { recursive: true }));

test('the local token serves this machine only', async () => {
  configure(1, 'local');
  expect(await setup({ GATEWAY_URL: 'ws://localhost:1' }).gateway()).toEqual({
    url: 'ws://localhost:1',
    token: 'local',
  });
  await expect(setup({ GATEWAY_URL: 'wss://far.example.com' }).gateway()).rejects.toThrow('Set GATEWAY_TOKEN');
});

test("a change of OpenClaw's config is followed", async () => {
  configure(1, 'old');
  await connectOnce();
  configure(2, 'new');
  expect(await setup().gateway()).toEqual({ url: 'ws://127.0.0.1:2', token: 'new' });
});

test('a token that worked is remembered for its own address only', async () => {
  await connectOnce({ GATEWAY_URL: 'wss://far.example.com', GATEWAY_TOKEN: 'far' });
  expect(await setup().gateway()).toEqual({ url: 'wss://far.example.com', token: 'far' });
  await expect(setup({ GATEWAY_URL: 'wss://other.example.com' }).gateway()).rejects.toThrow('Set GATEWAY_TOKEN');
});

test('addresses are remembered only once they have worked, and a given one wins', async () => {
  const first = setup({ OWUI_BASE_URL: 'http://chat', PORT: 1 });
  await expect(setup().owuiBaseUrl()).rejects.toThrow('Set OWUI_BASE_URL');
  first.rememberAddresses();
  expect(await setup().owuiBaseUrl()).toBe('http://chat');
  expect([setup().serverUrl, setup({ PORT: 2 }).serverUrl]).toEqual(['http://127.0.0.1:1', 'http://127.0.0.1:2']);
});

async function siteThatAnswers(body: string) {
  const server = createServer((_request, response) => response.end(body)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return Object.assign(server, { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` });
}

test('a typed address with no Open WebUI is asked for again, and kept if it is given twice', async () => {
  await using other = await siteThatAnswers('<html>');
  await using owui = await siteThatAnswers(JSON.stringify({ version: '0.12.4', features: { auth: true } }));
  for (const second of [owui.url, other.url]) {
    const ask = vi.fn().mockResolvedValueOnce(other.url).mockResolvedValueOnce(second);
    const made = setup();
    Object.assign(made.terminal, { canAsk: true, ask });
    expect(await made.owuiBaseUrl()).toBe(second);
    expect(ask.mock.calls[1]).toMatchObject([{ message: expect.stringContaining('not found'), suggestion: other.url }]);
  }
});

test('a log line holds no secret and no control character', async () => {
  const printed = vi.spyOn(console, 'log').mockImplementation(() => {});
  const made = setup({ OWUI_API_KEY: 'admin-key', GATEWAY_URL: 'ws://gateway:1', GATEWAY_TOKEN: 'gateway-token' });
  await made.gateway();
  made.terminal.log().info({ error: new Error('bad admin-key') }, `gateway-token\x1b[2J ${made.secret}`);
  expect(printed.mock.calls).toEqual([[expect.stringContaining(' [secret] [2J [secret] error="bad [secret]"')]]);
  printed.mockRestore();
});
