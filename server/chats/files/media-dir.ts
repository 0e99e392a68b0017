import { realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';

/** The real path of the file that a bare name means in `folder`. Undefined if there is none, or a link leads outside. */
export async function findInFolder(folder: string, name: string): Promise<string | undefined> {
  if (!folder || /[\\/:]/.test(name)) return undefined;
  try {
    const [root, path] = await Promise.all([realpath(folder), realpath(join(folder, name))]);
    const inside = path.startsWith(join(root, sep));
    return inside && (await stat(path)).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}
