import { supportedNode } from './node.js';
import { ExitError } from './run.js';

/**
 * Gives `main` a supported Node, and ends this process as the program that it ran ended.
 * @param {(node: import('./node.js').Node) => Promise<void>} main
 * @returns {Promise<void>}
 */
export async function launch(main) {
  if (process.env.npm_lifecycle_event) endWithParent();
  try {
    await main(await supportedNode());
  } catch (error) {
    if (!(error instanceof ExitError)) console.error(error instanceof Error ? error.message : error);
    process.exitCode = error instanceof ExitError ? error.exitCode : 1;
  }
}

/** npm signals only the shell that it put between us, which dies without telling us. No event reports that. */
function endWithParent() {
  const parent = process.ppid;
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, 500).unref();
}
