import { lstatSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { root } from './paths.js';

/**
 * For `npm install --global <git URL>`, npm 11 prepares its temporary clone with an install that is global too. That
 * links the clone into the package's place, and npm then unpacks the package through the link and deletes the clone.
 * `bundleDependencies` in package.json makes npm hold back the dependencies until this has run.
 * @returns {void}
 */
export function unlinkTemporaryClone() {
  const { _PACOTE_NO_PREPARE_: isFromGit, npm_config_global_prefix: prefix } = process.env;
  if (!isFromGit || !prefix) return;
  const place = join(prefix, 'lib/node_modules/claw-webui');
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink() || realpathSync(place) !== realpathSync(root))
    return;
  rmSync(place);
  mkdirSync(place);
}
