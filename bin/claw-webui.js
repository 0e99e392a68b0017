#!/usr/bin/env node
import { join } from 'node:path';
import { prepareCheckout } from './launcher/checkout.js';
import { launch } from './launcher/launch.js';
import { root } from './launcher/paths.js';

await launch(async (node) => {
  await prepareCheckout(node);
  await node.run([join(root, 'dist/server/cli.js'), ...process.argv.slice(2)]);
});
