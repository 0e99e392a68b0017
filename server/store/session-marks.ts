import type { Database } from './database.ts';

/** True the first time it is asked about this name in this session. */
export function isFirstInSession(database: Database, sessionKey: string, name: string): boolean {
  database.define(`
    CREATE TABLE IF NOT EXISTS session_marks (
      session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, name TEXT NOT NULL, PRIMARY KEY (session_key, name)
    ) WITHOUT ROWID
  `);
  const sql = 'INSERT OR IGNORE INTO session_marks SELECT key, ? FROM sessions WHERE key = ? RETURNING 1';
  return database.get(sql, name, sessionKey) !== undefined;
}
