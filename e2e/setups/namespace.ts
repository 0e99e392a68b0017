import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { findProgram } from '../../bin/launcher/programs.js';
import type { Launch } from '../stack/service.ts';

export const canMakeNamespaces = process.getuid?.() === 0 && findProgram('ip') !== undefined;

const ip = (args: string): void => void execFileSync('ip', args.split(' '));

/** Another machine: a network namespace that is joined to this one by a veth pair, and has no way further. */
export class Namespace {
  /** The address of this machine on the link, as a bridge has one. */
  readonly bridge: string;
  readonly address: string;
  readonly #name: string;
  readonly #hosts: string;
  readonly #resolver: string;

  constructor(dir: string) {
    const [high, low] = [randomInt(200, 250), randomInt(256)];
    const name = `claw-${high}-${low}`;
    this.#name = name;
    this.bridge = `10.${high}.${low}.1`;
    this.address = `10.${high}.${low}.2`;
    this.#hosts = join(dir, `${name}.hosts`);
    this.#resolver = join(dir, `${name}.resolv`);
    this.nameBridge('');
    writeFileSync(this.#resolver, 'nameserver 127.0.0.1\n');
    ip(`netns add ${name}`);
    ip(`link add ${name} type veth peer name eth0 netns ${name}`);
    ip(`address add ${this.bridge}/30 dev ${name}`);
    // An IPv6 address would appear a moment later, and Chromium fails its requests when the network changes.
    ip(`link set ${name} addrgenmode none`);
    ip(`link set ${name} up`);
    ip(`-n ${name} address add ${this.address}/30 dev eth0`);
    for (const device of ['lo', 'eth0']) ip(`-n ${name} link set ${device} up`);
  }

  /** As Docker's `--add-host` does. */
  nameBridge(name: string): void {
    writeFileSync(this.#hosts, `127.0.0.1 localhost\n${name && `${this.bridge} ${name}\n`}`);
  }

  /** Lets only the answers from this port out, until the result is disposed of. */
  firewall(port: number): Disposable {
    const rules = [`priority 1 ipproto tcp sport ${port} lookup main`, 'priority 2 ipproto tcp prohibit'];
    for (const rule of rules) ip(`-n ${this.#name} rule add ${rule}`);
    return { [Symbol.dispose]: () => rules.forEach((rule) => void ip(`-n ${this.#name} rule delete ${rule}`)) };
  }

  /** The command that runs this one inside. The mounts are its own, because `ip netns exec` gives it a table of them. */
  inside(command: string[]): Launch['command'] {
    const script = 'mount --bind "$1" /etc/hosts && mount --bind "$2" /etc/resolv.conf && shift 2 && exec "$@"';
    return ['ip', 'netns', 'exec', this.#name, 'sh', '-c', script, 'sh', this.#hosts, this.#resolver, ...command];
  }

  [Symbol.dispose](): void {
    ip(`link delete ${this.#name}`);
    ip(`netns delete ${this.#name}`);
  }
}

/** Offers a port at another address, as Docker's `--publish` does. */
export async function publish(port: number, { at, from }: { at: string; from: string }): Promise<Disposable> {
  const server = createServer((client) => pipeline(client, connect(port, from), client, () => {}));
  await once(server.listen(port, at), 'listening');
  return { [Symbol.dispose]: () => void server.close() };
}
