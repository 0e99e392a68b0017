import { EventEmitter } from 'node:events';
import type { Database } from './database.ts';

/** `at` orders a chat's records of one kind, and so decides which are kept. */
export type ChatRecord = { id: string; at: number };

export type Shelf<Value extends ChatRecord> = {
  get(chatId: string, id: string): Value | undefined;
  /** Newest first. */
  list(chatId: string): Value[];
  /** For ids that are unique across chats. */
  chatOf(id: string): string | undefined;
  /** The chats that have a record with this `state`. */
  chatsWith(state: string): string[];
  put(chatId: string, value: Value): void;
  remove(chatId: string, id: string): void;
};

const KEPT_MS = 180 * 24 * 3600_000;

/** Small things remembered about a chat. Each kind is capped, so that reading one never grows with the chat. */
export class ChatRecords extends EventEmitter<{ change: [chatId: string] }> {
  readonly #database: Database;
  readonly #changed = new Set<string>();

  constructor(database: Database) {
    super();
    this.setMaxListeners(0);
    this.#database = database;
  }

  shelf<Value extends ChatRecord>(kind: string, most: number): Shelf<Value> {
    const database = this.#database;
    const ofKind = 'FROM chat_records WHERE chat_id = ? AND kind = ?';
    const newestFirst = `${ofKind} ORDER BY at DESC, rowid DESC`;
    const stored = (chatId: string, id: string): string | undefined =>
      database.get<{ value: string }>(`SELECT value ${ofKind} AND id = ?`, chatId, kind, id)?.value;
    const parse = (json: string): Value => JSON.parse(json) as Value;
    return {
      get(chatId, id) {
        const json = stored(chatId, id);
        return json === undefined ? undefined : parse(json);
      },
      list: (chatId) =>
        database.all<{ value: string }>(`SELECT value ${newestFirst}`, chatId, kind).map((row) => parse(row.value)),
      chatOf: (id) =>
        database.get<{ chat_id: string }>('SELECT chat_id FROM chat_records WHERE kind = ? AND id = ?', kind, id)
          ?.chat_id,
      chatsWith(state) {
        const sql = "SELECT DISTINCT chat_id FROM chat_records WHERE kind = ? AND value ->> 'state' = ?";
        return database.all<{ chat_id: string }>(sql, kind, state).map((row) => row.chat_id);
      },
      put: (chatId, value) => {
        const [before, json] = [stored(chatId, value.id), JSON.stringify(value)];
        if (before === json) return;
        const upsert = `INSERT INTO chat_records VALUES (?, ?, ?, ?, ?, ?)
          ON CONFLICT DO UPDATE SET at = excluded.at, written_at = excluded.written_at, value = excluded.value`;
        database.run(upsert, chatId, kind, value.id, value.at, Date.now(), json);
        if (before === undefined) {
          const trim = `DELETE FROM chat_records WHERE rowid IN (SELECT rowid ${newestFirst} LIMIT -1 OFFSET ?)`;
          database.run(trim, chatId, kind, most);
        }
        this.announce(chatId);
      },
      remove: (chatId, id) => {
        database.run(`DELETE ${ofKind} AND id = ?`, chatId, kind, id);
        this.announce(chatId);
      },
    };
  }

  /** One `change` for all that one answer or push wrote. */
  announce(chatId: string): void {
    if (this.#changed.has(chatId)) return;
    this.#changed.add(chatId);
    queueMicrotask(() => {
      this.#changed.delete(chatId);
      this.emit('change', chatId);
    });
  }

  forget(chatId: string): void {
    this.#database.run('DELETE FROM chat_records WHERE chat_id = ?', chatId);
  }

  forgetUntouched(now: number): void {
    const untouched = 'SELECT chat_id FROM chat_records GROUP BY chat_id HAVING max(written_at) < ?';
    this.#database.run(`DELETE FROM chat_records WHERE chat_id IN (${untouched})`, now - KEPT_MS);
  }
}
