import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { installPostgres } from './installs.ts';
import { freePort, loopback } from './ports.ts';
import { type Launch, Service } from './service.ts';

/** Postgres refuses to run as root. In a user namespace it sees another id, and can still read its files. */
const withoutRoot = (...command: Launch['command']): Launch['command'] =>
  process.getuid?.() === 0 ? ['unshare', '--map-user=65534', ...command] : command;

/** An empty database, and the `DATABASE_URL` with which Open WebUI uses it. */
export async function createPostgres(home: string): Promise<{ service: Service; url: string }> {
  const [programs, port] = await Promise.all([installPostgres(), freePort()]);
  const [data, passwordFile] = [join(home, 'data'), join(home, 'password')];
  const service = new Service({
    name: 'Postgres',
    home,
    command: () => withoutRoot(join(programs, 'postgres'), '-D', data, '-h', loopback, '-p', String(port), '-k', ''),
    env: {},
    isReady: (output) => output.includes('ready to accept connections'),
  });
  const password = randomBytes(16).toString('hex');
  writeFileSync(passwordFile, password);
  const options = ['--username=claw', `--pwfile=${passwordFile}`, '--auth=scram-sha-256', '--locale=C.UTF-8'];
  const [initdb, ...args] = withoutRoot(join(programs, 'initdb'), ...options, data);
  await promisify(execFile)(initdb, args);
  return { service, url: `postgresql+psycopg://claw:${password}@${loopback}:${port}/postgres` };
}
