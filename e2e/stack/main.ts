// Keeps a stack running for tests to attach to: `npm run stack`, and the child of Playwright's global setup.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installsDir, root } from '../../bin/launcher/paths.js';
import { serveControl } from './control.ts';
import { exitOnError } from './exit-on-error.ts';
import { startStack } from './stack.ts';

exitOnError();
const stack = await startStack();
const address = JSON.stringify(await serveControl(stack), null, 2);
const file = join(process.send ? stack.info.dir : installsDir, 'stack.json');
writeFileSync(file, address, { mode: 0o600 });
process.on('exit', () => rmSync(file, { force: true }));

if (process.send) {
  process.send(file);
} else {
  // The hosts are slow to start, so they stay up for the next build to try.
  await stack.serve(root).catch((error: Error) => console.error(error.message));
  const { url, admin } = stack.info.owui;
  console.log(`
Open WebUI  ${url}  (${admin.email}, ${admin.password})
Logs        ${stack.info.dir}
Run tests   CLAW_STACK=${file} npm run e2e
Ctrl-C stops everything.`);
}
