import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isCheckout, root } from './paths.js';
import { run } from './run.js';

/** @typedef {import('./node.js').Node} Node */

// Only our own install leaves this stamp. One made by an older Node silently lacks native packages.
const installStamp = join(root, 'node_modules/.claw-installed');
const buildStamp = join(root, 'dist/.built');
const viteConfigs = ['vite.server.config.ts', 'vite.extension.config.ts'];

/**
 * Brings `node_modules/` and `dist/` up to date. An installed package needs neither step.
 * @param {Node} node
 * @returns {Promise<void>}
 */
export async function prepareCheckout(node) {
  if (!isCheckout) return;
  await installDependencies(node);
  if (read(buildStamp) !== sourcesFingerprint()) await build(node);
}

/**
 * @param {Node} node
 * @returns {Promise<void>}
 */
export async function installDependencies(node) {
  if (read(installStamp) === dependenciesFingerprint()) return;
  console.error('Installing dependencies ...');
  // Our own `prepare` script would come back here, and under `npm install --global` this npm inherits that flag.
  const install = 'npm ci --include=dev --ignore-scripts --global=false --no-audit --no-fund';
  await run(install, [], { cwd: root, env: node.env, shell: true });
  writeFileSync(installStamp, dependenciesFingerprint());
}

/**
 * @param {Node} node
 * @returns {Promise<void>}
 */
export async function build(node) {
  console.error('Building ...');
  // Taken first, so that a file saved during the build makes it stale.
  const fingerprint = sourcesFingerprint();
  rmSync(buildStamp, { force: true });
  for (const config of viteConfigs) {
    await node.run(['node_modules/vite/bin/vite.js', 'build', '-c', config, '--logLevel', 'warn'], { cwd: root });
  }
  writeFileSync(buildStamp, fingerprint);
}

/** @returns {string} */
function dependenciesFingerprint() {
  return hash(['package-lock.json', 'node_modules/.package-lock.json'].map((file) => read(join(root, file))));
}

/** @returns {string} */
function sourcesFingerprint() {
  const sources = ['server', 'extension']
    .flatMap((folder) => readdirSync(join(root, folder), { recursive: true }).map((file) => `${folder}/${file}`))
    .filter((file) => !/\.test\.tsx?$|__pycache__/.test(file));
  return hash(
    [...sources, ...viteConfigs, 'package.json', 'package-lock.json', 'tsconfig.json'].map((file) => {
      const stats = statSync(join(root, file));
      return stats.isFile() ? `${file} ${stats.size} ${stats.mtimeMs}` : '';
    }),
  );
}

/**
 * @param {string[]} texts
 * @returns {string}
 */
function hash(texts) {
  return createHash('sha256').update(texts.join('\n')).digest('hex');
}

/**
 * @param {string} path
 * @returns {string}
 */
function read(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : '';
}
