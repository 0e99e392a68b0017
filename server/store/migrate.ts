import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { reasonOf } from '../log.ts';

/** The store cannot be used as it is. Nothing in it was changed. */
export class StoreError extends Error {
  override readonly name = 'StoreError';
}

const SQLITE_CORRUPT = 11;
const SQLITE_NOTADB = 26;

const versionOf = (sqlite: DatabaseSync): number => Number(sqlite.prepare('PRAGMA user_version').get()?.user_version);

function damageIn(sqlite: DatabaseSync): string | undefined {
  try {
    const verdict = String(sqlite.prepare('PRAGMA quick_check(1)').get()?.quick_check);
    return verdict === 'ok' ? undefined : verdict.split('\n').at(-1);
  } catch (error) {
    const { errcode = 0 } = error as { errcode?: number };
    if ([SQLITE_CORRUPT, SQLITE_NOTADB].includes(errcode & 0xff)) return reasonOf(error);
    throw error;
  }
}

/**
 * Every command may write to the store, so each has all of its pages checked first. It looks through a read-only
 * connection, because even closing another kind writes to the file.
 */
export function requireUsable(path: string, migrations: readonly string[]): void {
  using sqlite = new DatabaseSync(path, { readOnly: true, timeout: 5000 });
  const damage = damageIn(sqlite);
  if (damage) {
    throw new StoreError(
      `The store ${path} is damaged (${damage}), and was left as it is. Restore ${dirname(path)} from a backup, or move that folder away to start afresh: your chats and the agent's memory are not kept in it.`,
    );
  }
  const version = versionOf(sqlite);
  if (version > migrations.length) {
    throw new StoreError(
      `The store ${path} was written by a newer claw-webui (its version is ${version}, and this one reads up to ${migrations.length}), and was left as it is. Update claw-webui, or restore ${dirname(path)} from a backup made before the upgrade.`,
    );
  }
}

/** Applies all that the store lacks, or none of it. */
export function migrate(sqlite: DatabaseSync, migrations: readonly string[]): void {
  if (versionOf(sqlite) === migrations.length) return;
  sqlite.exec('BEGIN IMMEDIATE');
  // Read again under the lock: another command may have just done it.
  const version = versionOf(sqlite);
  try {
    for (const migration of migrations.slice(version)) sqlite.exec(migration);
    sqlite.exec(`PRAGMA user_version = ${Math.max(version, migrations.length)}; COMMIT`);
  } catch (error) {
    const path = sqlite.location();
    // Closing rolls back.
    sqlite.close();
    throw new StoreError(
      `The store ${path} could not be brought from version ${version} to ${migrations.length} (${reasonOf(error)}), and was left as it is. Check that the disk has room, or go back to the claw-webui that you had.`,
    );
  }
}
