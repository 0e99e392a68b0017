import type { Database } from './database.ts';

/** A reply in a chat, and its place in the session's tree of branches. */
export type TurnRecord = {
  id: string;
  sessionKey: string;
  messageId: string;
  /** The user's message that it answers. Null for a reply that the agent started. */
  userMessageId: string | null;
  /** The message above that one, or above the agent's reply. */
  aboveId: string | null;
  model: string;
  /**
   * - `outside`: the session does not have this turn.
   * - `inside`: it does, and up to here it matches the chat.
   * - `outdated`: it does, but it also has something that was deleted from the chat.
   */
  standing: 'outside' | 'inside' | 'outdated';
  /** The turn before it in the session. */
  previous: string | null;
  /** Its user row in the transcript, which a rewind needs. */
  entryId: string | null;
  /** The tip of its branch when the session left it, which a branch switch needs. */
  leafId: string | null;
};

type NewTurn = Pick<TurnRecord, 'id' | 'sessionKey' | 'messageId' | 'userMessageId' | 'aboveId' | 'model'>;

const COLUMNS = `id, session_key AS sessionKey, message_id AS messageId, user_message_id AS userMessageId,
  above_id AS aboveId, model, standing, previous, entry_id AS entryId, leaf_id AS leafId`;
const IN_CHAT = 'session_key IN (SELECT key FROM sessions WHERE chat_id = ?)';

export class TurnStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
    database.define(`
      CREATE TABLE IF NOT EXISTS turns (
        session_key TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, id TEXT NOT NULL,
        message_id TEXT NOT NULL, user_message_id TEXT, above_id TEXT, model TEXT NOT NULL,
        standing TEXT NOT NULL DEFAULT 'outside', seeded INTEGER NOT NULL DEFAULT 0,
        previous TEXT, entry_id TEXT, leaf_id TEXT,
        UNIQUE (session_key, id)
      );
      CREATE INDEX IF NOT EXISTS turns_in_order ON turns (session_key);
      CREATE INDEX IF NOT EXISTS turns_by_message ON turns (session_key, message_id);
      CREATE INDEX IF NOT EXISTS turns_by_above ON turns (session_key, above_id);
      CREATE INDEX IF NOT EXISTS turns_by_previous ON turns (session_key, previous);
    `);
  }

  add({ sessionKey, id, messageId, userMessageId, aboveId, model }: NewTurn): void {
    this.#database.run(
      `INSERT OR IGNORE INTO turns (session_key, id, message_id, user_message_id, above_id, model)
       SELECT key, ?, ?, ?, ?, ? FROM sessions WHERE key = ?`,
      ...[id, messageId, userMessageId, aboveId, model, sessionKey],
    );
  }

  get(sessionKey: string, id: string): TurnRecord | undefined {
    return this.#newest('session_key = ? AND id = ?', sessionKey, id);
  }

  /** Continue Response adds a second turn to a message; this is the last. */
  ofMessage(chatId: string, messageId: string): TurnRecord | undefined {
    return this.#newest(`${IN_CHAT} AND message_id = ?`, chatId, messageId);
  }

  latest(sessionKey: string): TurnRecord | undefined {
    return this.#newest('session_key = ?', sessionKey);
  }

  /** The session has had no turn of ours but this one. */
  isUntouched(sessionKey: string, id: string): boolean {
    return this.#newest('session_key = ? AND id != ?', sessionKey, id) === undefined;
  }

  /** The replies to every user's message under `messageId`, and those that the agent put there. */
  under(chatId: string, messageId: string | null): TurnRecord[] {
    return this.#database.all(`SELECT ${COLUMNS} FROM turns WHERE ${IN_CHAT} AND above_id IS ?`, chatId, messageId);
  }

  moveUnder({ sessionKey, id }: Pick<TurnRecord, 'sessionKey' | 'id'>, aboveId: string): void {
    this.#database.run('UPDATE turns SET above_id = ? WHERE session_key = ? AND id = ?', aboveId, sessionKey, id);
  }

  markSeeded(sessionKey: string, id: string): void {
    this.#database.run('UPDATE turns SET seeded = 1 WHERE session_key = ? AND id = ?', sessionKey, id);
  }

  /** The last turn of the session's active branch. */
  head(sessionKey: string): TurnRecord | undefined {
    return this.#newest('session_key = ?1 AND id = (SELECT head FROM sessions WHERE key = ?1)', sessionKey);
  }

  setHead(sessionKey: string, id: string | null): void {
    this.#database.run('UPDATE sessions SET head = ? WHERE key = ?', id, sessionKey);
  }

  /** The transcript has this turn's user row, so the turn is the new end of the active branch. */
  enter(sessionKey: string, id: string, entryId: string): void {
    if (this.get(sessionKey, id)?.entryId !== null) return;
    this.#database.run(
      `UPDATE turns SET standing = iif(standing = 'outside', 'inside', standing), entry_id = ?3,
       previous = (SELECT head FROM sessions WHERE key = ?1) WHERE session_key = ?1 AND id = ?2`,
      ...[sessionKey, id, entryId],
    );
    this.setHead(sessionKey, id);
  }

  markOutdated(sessionKey: string, id: string): void {
    this.#database.run("UPDATE turns SET standing = 'outdated' WHERE session_key = ? AND id = ?", sessionKey, id);
  }

  setLeaf({ sessionKey, id }: TurnRecord, leafId: string | null): void {
    this.#database.run('UPDATE turns SET leaf_id = ? WHERE session_key = ? AND id = ?', leafId, sessionKey, id);
  }

  /** The turn and those before it in the session, nearest first. */
  lineOf(turn: TurnRecord | undefined): TurnRecord[] {
    const line: TurnRecord[] = [];
    for (let at = turn; at; at = at.previous ? this.get(at.sessionKey, at.previous) : undefined) line.push(at);
    return line;
  }

  newestAfter({ sessionKey, id }: TurnRecord): TurnRecord | undefined {
    return this.#newest('session_key = ? AND previous = ?', sessionKey, id);
  }

  /** A fork has the same transcript rows, and a cloned chat the same message ids. */
  copyLine(line: TurnRecord[], sessionKey: string): void {
    for (const turn of line.toReversed()) {
      this.#database.run(
        `INSERT OR IGNORE INTO turns SELECT ?, id, message_id, user_message_id, above_id, model, standing, seeded,
         previous, entry_id, NULL FROM turns WHERE session_key = ? AND id = ?`,
        ...[sessionKey, turn.sessionKey, turn.id],
      );
    }
    this.setHead(sessionKey, line[0]?.id ?? null);
  }

  /** Every turn that has a deleted message in its context: as a turn before it, or possibly in text that it was given. */
  outdate(chatId: string, messageId: string): void {
    this.#database.run(
      `DELETE FROM turns WHERE ${IN_CHAT} AND message_id = ? AND user_message_id IS NULL`,
      chatId,
      messageId,
    );
    this.#database.run(
      `WITH RECURSIVE
         in_chat AS (SELECT rowid AS position, * FROM turns WHERE session_key IN (SELECT key FROM sessions WHERE chat_id = ?1)),
         deleted AS (SELECT * FROM in_chat WHERE ?2 IN (message_id, user_message_id)),
         affected (session_key, id) AS (
           SELECT session_key, id FROM deleted
           UNION SELECT session_key, id FROM in_chat WHERE seeded AND position > coalesce((SELECT min(position) FROM deleted), 0)
           UNION SELECT turns.session_key, turns.id FROM turns JOIN affected
             ON turns.session_key = affected.session_key AND turns.previous = affected.id
         )
       UPDATE turns SET standing = 'outdated' WHERE (session_key, id) IN affected`,
      ...[chatId, messageId],
    );
  }

  /** The Gateway no longer has the session. */
  lose(sessionKey: string): void {
    this.#database.run(
      "UPDATE turns SET standing = 'outside', previous = NULL, entry_id = NULL, leaf_id = NULL WHERE session_key = ?",
      sessionKey,
    );
    this.setHead(sessionKey, null);
  }

  #newest(condition: string, ...values: string[]): TurnRecord | undefined {
    return this.#database.get(`SELECT ${COLUMNS} FROM turns WHERE ${condition} ORDER BY rowid DESC LIMIT 1`, ...values);
  }
}
