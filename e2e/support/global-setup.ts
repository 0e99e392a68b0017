import { fork } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../bin/launcher/paths.js';
import { attachToStack } from './stack.ts';

export default async function globalSetup(): Promise<(() => Promise<void>) | undefined> {
  const running = process.env.CLAW_STACK;
  if (running && !existsSync(running)) {
    throw new Error(`CLAW_STACK names ${running}, which does not exist. Start \`npm run stack\`, or unset it.`);
  }
  const stop = running ? undefined : await forkStack();
  await attachToStack().command('serve', root);
  return stop;
}

/** The child stops the stack when its channel closes, so even a killed test run leaves nothing behind. */
async function forkStack(): Promise<() => Promise<void>> {
  const child = fork(join(root, 'e2e/stack/main.ts'), { execArgv: [] });
  const exited = once(child, 'exit');
  const [file] = await Promise.race([once(child, 'message'), exited]);
  if (typeof file !== 'string') throw new Error('The stack did not start. The reason is printed above.');
  process.env.CLAW_STACK = file;
  return async () => {
    child.kill();
    await exited;
  };
}
