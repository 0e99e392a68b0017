// The npm scripts of a checkout: `node bin/task.js <task> [arguments]`.
import { build, installDependencies, prepareCheckout } from './launcher/checkout.js';
import { unlinkTemporaryClone } from './launcher/git-install.js';
import { launch } from './launcher/launch.js';

const [name = '', ...args] = process.argv.slice(2);

/** @typedef {(node: import('./launcher/node.js').Node) => Promise<void>} Task */

/**
 * Runs a program of the checkout, once that is built.
 * @param {...string} command
 * @returns {Task}
 */
function whenBuilt(...command) {
  return async (node) => {
    await prepareCheckout(node);
    await node.run(command);
  };
}

/**
 * @param {string} folder One in `e2e/` that has a Playwright config of its own.
 * @returns {Task}
 */
function suite(folder) {
  return whenBuilt('e2e/stack/checks.ts', 'e2e', '--config', `e2e/${folder}/playwright.config.ts`, ...args);
}

/** @type {Record<string, Task>} */
const tasks = {
  bench: suite('bench'),
  async build(node) {
    await installDependencies(node);
    await build(node);
  },
  demo: whenBuilt('e2e/demo/main.ts'),
  e2e: whenBuilt('e2e/stack/checks.ts', 'e2e', ...args),
  async fix(node) {
    await installDependencies(node);
    await node.run(['e2e/stack/checks.ts', 'fix']);
  },
  // npm runs this before it packs a checkout, which it also does to install from a git URL.
  async prepare(node) {
    await prepareCheckout(node);
    unlinkTemporaryClone();
  },
  setups: suite('setups'),
  soak: suite('soak'),
  stack: whenBuilt('e2e/stack/main.ts'),
  test: whenBuilt('e2e/stack/checks.ts', 'test'),
};

await launch(async (node) => {
  const task = tasks[name];
  if (!task) throw new Error(`Unknown task "${name}". Use one of: ${Object.keys(tasks).join(', ')}.`);
  await task(node);
});
