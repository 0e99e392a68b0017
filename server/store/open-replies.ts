import type { Database } from './database.ts';

type Row = { saved: string; turn: string | null };

/** Open WebUI can ask for a reply a second time, minutes after the first. */
const KEPT_AFTER_CLOSING_MS = 60 * 60 * 1000;
const ROWS = 'SELECT saved, turn FROM open_replies LEFT JOIN open_turns ON reply_id = id';

/** Replies with work left, in the order they began, so that a restart can take them up again. */
export class OpenReplyStore<Saved extends { id: string; sessionKey: string; turn?: object }> {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** A reply's turn never changes and can hold megabytes of images, so it is written once, to a table of its own. */
  save({ turn, ...reply }: Saved, closed: boolean): void {
    const database = this.#database;
    database.atomically(() => {
      database.run(
        `INSERT INTO open_replies SELECT ?, key, ?, ? FROM sessions WHERE key = ?
       ON CONFLICT DO UPDATE SET saved = excluded.saved, closed_at = excluded.closed_at`,
        ...[reply.id, JSON.stringify(reply), closed ? Date.now() : null, reply.sessionKey],
      );
      if (!turn) database.run('DELETE FROM open_turns WHERE reply_id = ?', reply.id);
      else if (!database.get('SELECT 1 FROM open_turns WHERE reply_id = ?', reply.id))
        database.run(
          'INSERT INTO open_turns SELECT id, ? FROM open_replies WHERE id = ?',
          JSON.stringify(turn),
          reply.id,
        );
    });
  }

  get(id: string): Saved | undefined {
    const row = this.#database.get<Row>(`${ROWS} WHERE id = ?`, id);
    return row && this.#parse(row);
  }

  unfinished(): Saved[] {
    const rows = this.#database.all<Row>(`${ROWS} WHERE closed_at IS NULL ORDER BY open_replies.rowid`);
    return rows.map((row) => this.#parse(row));
  }

  prune(): void {
    this.#database.run('DELETE FROM open_replies WHERE closed_at < ?', Date.now() - KEPT_AFTER_CLOSING_MS);
  }

  #parse({ saved, turn }: Row): Saved {
    return { ...JSON.parse(saved), ...(turn && { turn: JSON.parse(turn) }) };
  }
}
