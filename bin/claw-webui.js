#!/usr/bin/env node
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { prepareCheckout } from './launcher/checkout.js';
import { launch } from './launcher/launch.js';
import { isSupported } from './launcher/node.js';
import { root } from './launcher/paths.js';

await launch(async (node) => {
  await prepareCheckout(node);
  const program = join(root, 'dist/server/cli.js');
  // A second process would leave this one holding its memory for as long as the server runs.
  if (isSupported(process.versions.node)) await import(pathToFileURL(program).href);
  else await node.run([program, ...process.argv.slice(2)]);
});
