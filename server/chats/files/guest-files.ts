import { posix } from 'node:path';
import { isWithin } from '../../gateway/confinement.ts';
import type { MediaPart } from '../../reply/reply.ts';

/** Nothing in it that the Gateway could expand or decode: no scheme, `~`, `@`, `%` or `..`. */
const PLAIN_PATH = /^(?!(.*\/)?\.\.(\/|$))[\p{L}\p{N}_./][^:%\\\p{C}]*$/u;

function isInWorkspace(workspace: string | undefined, path: string): boolean {
  if (!PLAIN_PATH.test(path)) return false;
  return !posix.isAbsolute(path) || (workspace !== undefined && isWithin(workspace, path));
}

/**
 * Whether a guest may have one of a reply's files. Even for a confined agent the Gateway stores files from its media and
 * temporary folders, which hold everyone's. Its copies are known by name alone, so one such path spoils them all.
 */
export function guestMayHave(workspace: string | undefined, file: MediaPart, all: MediaPart[]): boolean {
  const allInside = all.every(({ path }) => path === undefined || isInWorkspace(workspace, path));
  return allInside && (file.path !== undefined || file.storedAt === undefined);
}
