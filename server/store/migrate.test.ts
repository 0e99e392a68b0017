import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from 'vitest';
import { ChatStore } from './chats.ts';
import { Database } from './database.ts';
import { fact } from './facts.ts';
import { MIGRATIONS } from './schema.ts';

const test = base.extend<{ dir: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's dependencies from this pattern.
  dir: async ({}, use) => {
    const dir = mkdtempSync(join(tmpdir(), 'claw-store-'));
    const database = Database.open(dir);
    fact(database, 'secret').set('kept');
    const chats = new ChatStore(database);
    chats.use('key', 'chat', 'owner', true);
    chats.rememberRun('key', 'run');
    database.close();
    await use(dir);
    rmSync(dir, { recursive: true });
  },
});

const fileIn = (dir: string) => join(dir, 'claw.sqlite');
const versionOf = (database: Database) => database.get<{ user_version: number }>('PRAGMA user_version')?.user_version;
const EXCLAIM = `UPDATE facts SET value = json_quote((value ->> '$') || '!')`;

test('a new store has the latest version, and only its owner can read it', ({ dir }) => {
  expect(versionOf(Database.open(dir))).toBe(MIGRATIONS.length);
  for (const suffix of ['', '-wal', '-shm']) expect(statSync(fileIn(dir) + suffix).mode & 0o777).toBe(0o600);
});

test('each migration runs once, in order', ({ dir }) => {
  const later = [...MIGRATIONS, EXCLAIM, "UPDATE facts SET value = replace(value, '!', '!?')"];
  Database.open(dir, later).close();
  const database = Database.open(dir, later);
  expect(fact(database, 'secret').get()).toBe('kept!?');
  expect(versionOf(database)).toBe(later.length);
});

test('a migration can rebuild a table that others refer to', ({ dir }) => {
  const rebuild = `CREATE TABLE next (key TEXT PRIMARY KEY); INSERT INTO next SELECT key FROM sessions;
    DROP TABLE sessions; ALTER TABLE next RENAME TO sessions`;
  const chats = new ChatStore(Database.open(dir, [...MIGRATIONS, rebuild]));
  expect(chats.knowsRun('key', 'run')).toBe(true);
  chats.discard('key');
  expect(chats.knowsRun('key', 'run')).toBe(false);
});

test('a migration that fails undoes those before it, so the earlier version still starts', ({ dir }) => {
  expect(() => Database.open(dir, [...MIGRATIONS, EXCLAIM, 'DROP TABLE absent'])).toThrow(
    /could not be brought from version \d+ to \d+ \(no such table: absent\)/,
  );
  expect(fact(Database.open(dir), 'secret').get()).toBe('kept');
});

test('a newer store is refused and left as it is', ({ dir }) => {
  Database.open(dir, [...MIGRATIONS, EXCLAIM]).close();
  const before = readFileSync(fileIn(dir));
  expect(() => Database.open(dir)).toThrow(/written by a newer claw-webui.*Update claw-webui/);
  expect(readFileSync(fileIn(dir)).equals(before)).toBe(true);
});

test.for<[string, (bytes: Buffer) => Buffer]>([
  ['is no database', () => Buffer.from('Not what was expected here.\n'.repeat(50))],
  ['is cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
  ['has a ruined page', (bytes) => bytes.fill(0xff, 8192, 12288)],
])('a store that %s is refused and left as it is', ([, damage], { dir }) => {
  const damaged = damage(readFileSync(fileIn(dir)));
  writeFileSync(fileIn(dir), damaged);
  expect(() => Database.open(dir)).toThrow(/is damaged \(.+\), and was left as it is\. Restore/);
  expect(readFileSync(fileIn(dir)).equals(damaged)).toBe(true);
});
