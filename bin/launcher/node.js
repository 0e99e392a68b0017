import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { installsDir } from './paths.js';
import { findProgram } from './programs.js';
import { run } from './run.js';

/**
 * @typedef {object} Node
 * @property {(args: string[], options?: import('node:child_process').SpawnOptions) => Promise<void>} run
 * @property {NodeJS.ProcessEnv} env Has this Node first on PATH, so that npm and its scripts use it too.
 */

/**
 * The range that OpenClaw supports, and `engines` in package.json.
 * @param {string} version
 * @returns {boolean}
 */
export function isSupported(version) {
  const [major = 0, minor = 0] = version.split('.').map(Number);
  return (major === 24 && minor >= 16) || (major === 26 && minor >= 1) || major > 26;
}

/** @returns {Promise<Node>} */
export async function supportedNode() {
  const path = isSupported(process.versions.node) ? process.execPath : await condaNode();
  const env = { ...process.env, PATH: `${dirname(path)}${delimiter}${process.env.PATH}` };
  return { env, run: (args, options) => run(path, args, { env, ...options }) };
}

/** @returns {Promise<string>} */
async function condaNode() {
  const prefix = join(installsDir, 'node');
  const marker = join(prefix, '.installed');
  if (!existsSync(marker)) {
    const micromamba = findProgram('micromamba');
    if (!micromamba) {
      throw new Error(
        `Claw needs Node 24 (24.16 or later) or Node 26.1 or later, and this is Node ${process.versions.node}.\n` +
          'Install one from https://nodejs.org, or put micromamba on PATH and Claw will fetch its own.',
      );
    }
    console.error(`Node ${process.versions.node} is not supported. Installing Node 24 in ${prefix} ...`);
    rmSync(prefix, { recursive: true, force: true });
    const source = ['--override-channels', '--channel', 'conda-forge', 'nodejs>=24.16,<25'];
    await run(micromamba, ['create', '--yes', '--quiet', '--prefix', prefix, ...source]);
    writeFileSync(marker, '');
  }
  return join(prefix, 'bin/node');
}
