import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** An installed package never has a lockfile. */
export const isCheckout = existsSync(join(root, 'package-lock.json'));

const userCache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'claw-webui');

/** Where the programs that we download are kept. */
export const installsDir = resolve(
  process.env.CLAW_STACK_DIR?.trim() || (isCheckout ? join(root, '.stack') : userCache),
);
