// biome-ignore-all lint/suspicious/noTemplateCurlyInString: This is how OpenClaw's config names a variable.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Env, findLocalGateway } from './openclaw-config.ts';

const CONFIG = '.openclaw/openclaw.json';
const auth = (settings: unknown) => ({ [CONFIG]: JSON.stringify({ gateway: { auth: settings } }) });

function find(files: Record<string, string>, env: Env = {}) {
  const HOME = mkdtempSync(join(tmpdir(), 'claw-home-'));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(HOME, path)), { recursive: true });
      writeFileSync(join(HOME, path), text);
    }
    return findLocalGateway({ HOME, ...env });
  } finally {
    rmSync(HOME, { recursive: true });
  }
}

test('finds nothing in an account without OpenClaw', () => {
  expect(find({})).toBeUndefined();
});

test.each([
  [CONFIG, {}],
  ['state/openclaw.json', { OPENCLAW_STATE_DIR: ' ~/state ' }],
  ['other.json5', { OPENCLAW_CONFIG_PATH: '~/other.json5' }],
  [`service/${CONFIG}`, { OPENCLAW_HOME: '~/service' }],
])('reads JSON5 from %s with %j', (path, env) => {
  const config = "\uFEFF// mine\r\n{ gateway: { port: 19001, auth: { token: 'abc', }, }, agents: {} }";
  expect(find({ [path]: config }, env)).toEqual({ url: 'ws://127.0.0.1:19001', token: 'abc' });
});

test.each<[string, Record<string, string>, Env, string | undefined]>([
  ['a variable', auth({ token: 'a-${T}' }), { T: 'env' }, 'a-env'],
  ['its .env file', { ...auth({ token: '${T}' }), '.openclaw/.env': 'T="file"\r\n' }, {}, 'file'],
  ['the environment before that file', { ...auth({ token: '${T}' }), '.openclaw/.env': 'T=file' }, { T: 'env' }, 'env'],
  ['its env block', { [CONFIG]: '{env: {vars: {T: "block"}}, gateway: {auth: {token: "${T}"}}}' }, {}, 'block'],
  ['an escaped reference', auth({ token: '$${T}' }), { T: 'env' }, '${T}'],
  ['a variable that is not set', auth({ token: '${T}' }), {}, undefined],
  ['a reference to the environment', auth({ token: { source: 'env', id: 'T' } }), { T: 'env' }, 'env'],
  ['a reference to a store', auth({ token: { source: 'exec', id: 'T' } }), { T: 'env' }, undefined],
  ['the config before the variable', auth({ token: 'config' }), { OPENCLAW_GATEWAY_TOKEN: 'env' }, 'config'],
  ['the variable alone', {}, { OPENCLAW_GATEWAY_TOKEN: 'env' }, 'env'],
  ['a password', auth({ mode: 'password', token: 'unused', password: 'word' }), {}, 'word'],
  ['no authentication', auth({ mode: 'none' }), {}, ''],
  ['an included file', { ...auth({ $include: 'auth.json5' }), '.openclaw/auth.json5': '{token: "in"}' }, {}, 'in'],
])('the token from %s', (_case, files, env, token) => {
  expect(find(files, env)).toEqual({ url: 'ws://127.0.0.1:18789', token });
});

test.each([
  ['{gateway: {port: 1}}', { OPENCLAW_GATEWAY_PORT: '0.0.0.0:2' }, 'ws://127.0.0.1:2'],
  ['{gateway: {tls: {enabled: true}}}', {}, 'wss://127.0.0.1:18789'],
  ['{gateway: {mode: "remote", remote: {url: "wss://far.example.com"}}}', {}, 'wss://far.example.com'],
])('the address from %s with %j', (config, env, url) => {
  expect(find({ [CONFIG]: config }, env)?.url).toBe(url);
});

test.each(['{gateway: ', '{gateway: {port: []}}', '{$include: "openclaw.json"}'])('%s gets a remedy', (config) => {
  expect(() => find({ [CONFIG]: config })).toThrow(/openclaw\.json .*set GATEWAY_URL and GATEWAY_TOKEN/);
});

test('a token comes through a variable unchanged', async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^[!-~]{1,30}$/), (T) => find(auth({ token: '${T}' }), { T })?.token === T),
    { seed: 1, numRuns: 50 },
  );
});
