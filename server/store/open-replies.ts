import type { Database } from './database.ts';

/** Open WebUI can ask for a reply a second time, minutes after the first. */
const KEPT_AFTER_CLOSING_MS = 60 * 60 * 1000;

/** Replies with work left, in the order they began, so that a restart can take them up again. */
export class OpenReplyStore<Saved extends { id: string; sessionKey: string }> {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  save(reply: Saved, closed: boolean): void {
    this.#database.run(
      `INSERT INTO open_replies SELECT ?, key, ?, ? FROM sessions WHERE key = ?
       ON CONFLICT DO UPDATE SET saved = excluded.saved, closed_at = excluded.closed_at`,
      ...[reply.id, JSON.stringify(reply), closed ? Date.now() : null, reply.sessionKey],
    );
  }

  get(id: string): Saved | undefined {
    const row = this.#database.get<{ saved: string }>('SELECT saved FROM open_replies WHERE id = ?', id);
    return row && (JSON.parse(row.saved) as Saved);
  }

  unfinished(): Saved[] {
    const rows = this.#database.all<{ saved: string }>(
      'SELECT saved FROM open_replies WHERE closed_at IS NULL ORDER BY rowid',
    );
    return rows.map((row) => JSON.parse(row.saved) as Saved);
  }

  prune(): void {
    this.#database.run('DELETE FROM open_replies WHERE closed_at < ?', Date.now() - KEPT_AFTER_CLOSING_MS);
  }
}
