import { execFileSync } from 'node:child_process';
import { createHash, X509Certificate } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Browser, chromium } from '@playwright/test';
import { findBrowser, quietBrowserArgs } from '../stack/browser.ts';
import { installProgram } from '../stack/installs.ts';
import { freePort, loopback } from '../stack/ports.ts';
import type { Launch } from '../stack/service.ts';
import { acceptsConnections, type Site } from './site.ts';

type Values = Record<'address' | 'upstream' | 'certificate' | 'key', string>;

const CADDYFILE = `{
  admin off
  auto_https off
  default_bind ${loopback}
}
https://@address@ {
  tls @certificate@ @key@
  reverse_proxy @upstream@
}
`;

const proxies = {
  nginx: {
    template: readFileSync(join(import.meta.dirname, 'nginx.conf'), 'utf8'),
    args: (config: string, dir: string) => ['-p', dir, '-c', config, '-e', 'stderr'],
  },
  caddy: { template: CADDYFILE, args: (config: string) => ['run', '--adapter', 'caddyfile', '--config', config] },
};

/** Puts a proxy with TLS and a certificate of its own in front of Open WebUI. */
export async function startProxy(site: Site, name: keyof typeof proxies, owuiUrl: string) {
  const port = await freePort();
  const [certificate, key, config] = ['tls.crt', 'tls.key', 'proxy.conf'].map((file) => join(site.dir, file));
  const subject = ['-subj', `/CN=${loopback}`, '-addext', `subjectAltName=IP:${loopback}`];
  const request = ['req', '-x509', '-nodes', '-newkey', 'rsa:2048', '-keyout', key, '-out', certificate, ...subject];
  execFileSync(await installProgram('openssl'), request, { stdio: 'pipe' });

  const values: Values = { address: `${loopback}:${port}`, upstream: new URL(owuiUrl).host, certificate, key };
  const { template, args } = proxies[name];
  writeFileSync(
    config,
    template.replace(/@(\w+)@/g, (_, value: keyof Values) => values[value]),
  );
  const command: Launch['command'] = [await installProgram(name), ...args(config, site.dir)];
  await site.start(name, { command, isReady: () => acceptsConnections(port) });
  return { url: `https://${values.address}`, certificate };
}

/** A browser that merely ignores certificate errors would cache nothing. */
export function browserThatTrusts(certificate: string): Promise<Browser> {
  const key = new X509Certificate(readFileSync(certificate)).publicKey.export({ type: 'spki', format: 'der' });
  const trust = `--ignore-certificate-errors-spki-list=${createHash('sha256').update(key).digest('base64')}`;
  return chromium.launch({ executablePath: findBrowser(), args: [...quietBrowserArgs, trust] });
}
