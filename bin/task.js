// The npm scripts of a checkout: `node bin/task.js <task> [arguments]`.
import { build, installDependencies, prepareCheckout } from './launcher/checkout.js';
import { unlinkTemporaryClone } from './launcher/git-install.js';
import { launch } from './launcher/launch.js';

const [name = '', ...args] = process.argv.slice(2);

/** @type {Record<string, (node: import('./launcher/node.js').Node) => Promise<void>>} */
const tasks = {
  async bench(node) {
    await prepareCheckout(node);
    await node.run(['e2e/stack/checks.ts', 'e2e', '--config', 'e2e/bench/playwright.config.ts', ...args]);
  },
  async build(node) {
    await installDependencies(node);
    await build(node);
  },
  async demo(node) {
    await prepareCheckout(node);
    await node.run(['e2e/demo/main.ts']);
  },
  async e2e(node) {
    await prepareCheckout(node);
    await node.run(['e2e/stack/checks.ts', 'e2e', ...args]);
  },
  async fix(node) {
    await installDependencies(node);
    await node.run(['e2e/stack/checks.ts', 'fix']);
  },
  // npm runs this before it packs a checkout, which it also does to install from a git URL.
  async prepare(node) {
    await prepareCheckout(node);
    unlinkTemporaryClone();
  },
  async setups(node) {
    await prepareCheckout(node);
    await node.run(['e2e/stack/checks.ts', 'e2e', '--config', 'e2e/setups/playwright.config.ts', ...args]);
  },
  async soak(node) {
    await prepareCheckout(node);
    await node.run(['e2e/stack/checks.ts', 'e2e', '--config', 'e2e/soak/playwright.config.ts', ...args]);
  },
  async stack(node) {
    await prepareCheckout(node);
    await node.run(['e2e/stack/main.ts']);
  },
  async test(node) {
    await prepareCheckout(node);
    await node.run(['e2e/stack/checks.ts', 'test']);
  },
};

await launch(async (node) => {
  const task = tasks[name];
  if (!task) throw new Error(`Unknown task "${name}". Use one of: ${Object.keys(tasks).join(', ')}.`);
  await task(node);
});
