import type { Database } from './database.ts';

export type SessionRecord = {
  key: string;
  chatId: string;
  ownerId: string;
  /** The model override that we last set. */
  model: string | null;
  /** On the Gateway's clock: every run that ended before this has been dealt with. Null until the session is first used. */
  readUntil: number | null;
  usedAt: number;
};

/** A condition on any table of sessions' rows. The chat's id is the query's first value. */
export const IN_CHAT = 'session_key IN (SELECT key FROM sessions WHERE chat_id = ?1)';

const MOST_RECENT = 1000;
const COLUMNS = 'key, chat_id AS chatId, owner_id AS ownerId, model, read_until AS readUntil, used_at AS usedAt';

/** Which Gateway sessions belong to which chat. A chat is ours while it has a session here. */
export class ChatStore {
  readonly #database: Database;
  /** Each delta of a reply asks for its session. Every write below drops what it changes. */
  readonly #recent = new Map<string, Readonly<SessionRecord>>();

  constructor(database: Database) {
    this.#database = database;
  }

  /** A session stays a guest's, or an owner's, for good. */
  use(key: string, chatId: string, ownerId: string, saved: boolean, guest = false): void {
    this.#recent.delete(key);
    this.#database.run(
      `INSERT INTO sessions (key, chat_id, owner_id, saved, used_at, guest) VALUES (?, ?, ?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET used_at = excluded.used_at`,
      ...[key, chatId, ownerId, Number(saved), Date.now(), Number(guest)],
    );
  }

  session(key: string): Readonly<SessionRecord> | undefined {
    const known = this.#recent.get(key);
    if (known) return known;
    const found = this.#database.get<SessionRecord>(`SELECT ${COLUMNS} FROM sessions WHERE key = ?`, key);
    if (this.#recent.size >= MOST_RECENT) this.#recent.clear();
    if (found) this.#recent.set(key, found);
    return found;
  }

  /** Also true of a session that we do not know, which so gets no more than a guest's. */
  isGuests(key: string): boolean {
    return this.#database.get('SELECT 1 FROM sessions WHERE key = ? AND NOT guest', key) === undefined;
  }

  /** The one used last comes first. */
  sessionsOf(chatId: string): SessionRecord[] {
    return this.#database.all(`SELECT ${COLUMNS} FROM sessions WHERE chat_id = ? ORDER BY used_at DESC`, chatId);
  }

  unsavedSessions(): SessionRecord[] {
    return this.#database.all(`SELECT ${COLUMNS} FROM sessions WHERE NOT saved`);
  }

  savedChatIds(): string[] {
    return this.#database
      .all<{ id: string }>('SELECT DISTINCT chat_id AS id FROM sessions WHERE saved')
      .map((row) => row.id);
  }

  setModel(key: string, model: string | null): void {
    this.#recent.delete(key);
    this.#database.run('UPDATE sessions SET model = ? WHERE key = ?', model, key);
  }

  markRead(key: string, until: number): void {
    this.#recent.delete(key);
    this.#database.run('UPDATE sessions SET read_until = max(coalesce(read_until, 0), ?) WHERE key = ?', until, key);
  }

  /** A run that needs no further reply. */
  rememberRun(key: string, runId: string): void {
    this.#database.run('INSERT OR IGNORE INTO known_runs SELECT key, ? FROM sessions WHERE key = ?', runId, key);
  }

  knowsRun(key: string, runId: string): boolean {
    return (
      this.#database.get('SELECT 1 FROM known_runs WHERE session_key = ? AND run_id = ?', key, runId) !== undefined
    );
  }

  /** Forgets a session at once, and keeps its key until the Gateway has removed it too. */
  discard(key: string): void {
    this.#recent.delete(key);
    this.#database.run('INSERT OR IGNORE INTO discarded_sessions VALUES (?)', key);
    this.#database.run('DELETE FROM sessions WHERE key = ?', key);
  }

  discarded(): string[] {
    return this.#database.all<{ key: string }>('SELECT key FROM discarded_sessions').map((row) => row.key);
  }

  removed(key: string): void {
    this.#database.run('DELETE FROM discarded_sessions WHERE key = ?', key);
  }
}
