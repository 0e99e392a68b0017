import { cpSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../bin/launcher/paths.js';

/** A copy of this build in which both functions and every script differ. Returns its program. */
export function nextRelease(folder: string): string {
  cpSync(join(root, 'dist'), join(folder, 'dist'), { recursive: true });
  for (const name of ['node_modules', 'package.json']) symlinkSync(join(root, name), join(folder, name));
  const server = join(folder, 'dist/server/main.js');
  writeFileSync(server, readFileSync(server, 'utf8').replace('# Written by claw-webui', '# Written by the next one'));

  const scripts = join(folder, 'dist/extension');
  const renamed = (text: string) => text.replace(/\b(card|drawer)-(?=[\w-]{8}\.js)/g, '$1-next-');
  for (const name of readdirSync(scripts)) {
    const code = renamed(readFileSync(join(scripts, name), 'utf8'));
    rmSync(join(scripts, name));
    writeFileSync(join(scripts, renamed(name)), code.replaceAll('Question from the agent', 'The next question'));
  }
  return join(folder, 'dist/server/cli.js');
}
