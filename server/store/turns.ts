import { EventEmitter } from 'node:events';
import { IN_CHAT } from './chats.ts';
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
   * - `aside`: its message went to a question, and is no turn that the session lacks.
   */
  standing: 'outside' | 'inside' | 'outdated' | 'aside';
  /** The turn before it in the session. */
  previous: string | null;
  /** Its user row in the transcript, which a rewind needs. Null until that is stored, and empty once it is lost. */
  entryId: string | null;
  /** The tip of its branch when the session left it, which a branch switch needs. */
  leafId: string | null;
};

type NewTurn = Pick<TurnRecord, 'id' | 'sessionKey' | 'messageId' | 'userMessageId' | 'aboveId' | 'model'>;
type TurnKey = Pick<TurnRecord, 'sessionKey' | 'id'>;

/** Stands for all that a session held before we knew it. It has no row to rewind to. */
const ADOPTED = 'adopted';
const LATER_TRY = /-again(\d+)$/;

/** The Gateway runs an id only once, so a turn that is sent again needs another. */
export const tryAfter = (id: string, runId: string): string =>
  `${id}-again${Number(LATER_TRY.exec(runId)?.[1] ?? 0) + 1}`;

const COLUMNS = `id, session_key AS sessionKey, message_id AS messageId, user_message_id AS userMessageId,
  above_id AS aboveId, model, standing, previous, entry_id AS entryId, leaf_id AS leafId`;
const ENTERED = `(entry_id != '' OR id = '${ADOPTED}')`;

export class TurnStore extends EventEmitter<{ add: [] }> {
  readonly #database: Database;

  constructor(database: Database) {
    super();
    this.setMaxListeners(0);
    this.#database = database;
  }

  add({ sessionKey, id, messageId, userMessageId, aboveId, model }: NewTurn): void {
    this.#database.run(
      `INSERT OR IGNORE INTO turns (session_key, id, message_id, user_message_id, above_id, model)
       SELECT key, ?, ?, ?, ?, ? FROM sessions WHERE key = ?`,
      ...[id, messageId, userMessageId, aboveId, model, sessionKey],
    );
    this.emit('add');
  }

  get(sessionKey: string, id: string): TurnRecord | undefined {
    return this.#newest('session_key = ? AND id = ?', sessionKey, id);
  }

  /** Continue Response adds further turns to a message. This is the last that reached the session, if any did. */
  ofMessage(chatId: string, messageId: string): TurnRecord | undefined {
    const condition = `${IN_CHAT} AND message_id = ?`;
    return this.#newest(`${condition} AND ${ENTERED}`, chatId, messageId) ?? this.#newest(condition, chatId, messageId);
  }

  latest(sessionKey: string): TurnRecord | undefined {
    return this.#newest('session_key = ?', sessionKey);
  }

  hasEntered(sessionKey: string): boolean {
    return this.#newest(`session_key = ? AND ${ENTERED}`, sessionKey) !== undefined;
  }

  /** The replies to every user's message under `messageId`, and those that the agent put there. */
  under(chatId: string, messageId: string | null): TurnRecord[] {
    return this.#database.all(`SELECT ${COLUMNS} FROM turns WHERE ${IN_CHAT} AND above_id IS ?`, chatId, messageId);
  }

  moveUnder({ sessionKey, id }: TurnKey, aboveId: string): void {
    this.#database.run('UPDATE turns SET above_id = ? WHERE session_key = ? AND id = ?', aboveId, sessionKey, id);
  }

  setAside({ sessionKey, id }: TurnKey): void {
    this.#database.run("UPDATE turns SET standing = 'aside' WHERE session_key = ? AND id = ?", sessionKey, id);
  }

  /** The turn is about to be sent, with the text of these earlier messages. */
  prepare(turn: TurnKey, standing: 'outside' | 'outdated', recappedIds: string[]): void {
    const head = this.head(turn.sessionKey);
    // A first try that could not be rewound.
    if (head?.id === turn.id) this.setHead(turn.sessionKey, head.previous);
    this.#database.run(
      'UPDATE turns SET standing = ?, previous = NULL, entry_id = NULL WHERE session_key = ? AND id = ?',
      ...[standing, turn.sessionKey, turn.id],
    );
    this.#database.run(
      'INSERT OR IGNORE INTO recapped SELECT sessions.key, ?, value FROM sessions, json_each(?) WHERE sessions.key = ?',
      ...[turn.id, JSON.stringify(recappedIds), turn.sessionKey],
    );
  }

  /** The session holds `heldIds`, up to `lastId`, from before `current`. */
  adopt(current: TurnKey & { model: string }, lastId: string, heldIds: string[]): void {
    const { sessionKey, model } = current;
    this.add({ sessionKey, id: ADOPTED, messageId: lastId, userMessageId: '', aboveId: null, model });
    this.prepare({ sessionKey, id: ADOPTED }, 'outside', heldIds);
    this.#database.run("UPDATE turns SET standing = 'inside' WHERE session_key = ? AND id = ?", sessionKey, ADOPTED);
    this.setHead(sessionKey, ADOPTED);
    this.#makeLatest(current);
  }

  /** The last turn of the session's active branch. */
  head(sessionKey: string): TurnRecord | undefined {
    return this.#newest('session_key = ?1 AND id = (SELECT head FROM sessions WHERE key = ?1)', sessionKey);
  }

  setHead(sessionKey: string, id: string | null): void {
    this.#database.run('UPDATE sessions SET head = ? WHERE key = ?', id, sessionKey);
  }

  /** The transcript has this turn's user row, so the turn is the new end of the active branch. */
  enter(sessionKey: string, runId: string, entryId: string): void {
    const id = runId.replace(LATER_TRY, '');
    if (this.get(sessionKey, id)?.entryId !== null) return;
    this.#database.run(
      `UPDATE turns SET standing = iif(standing = 'outside', 'inside', standing), entry_id = ?3,
       previous = (SELECT head FROM sessions WHERE key = ?1) WHERE session_key = ?1 AND id = ?2`,
      ...[sessionKey, id, entryId],
    );
    this.setHead(sessionKey, id);
  }

  setLeaf({ sessionKey, id }: TurnRecord, leafId: string | null): void {
    this.#database.run('UPDATE turns SET leaf_id = ? WHERE session_key = ? AND id = ?', leafId, sessionKey, id);
  }

  /** The turn that comes right after `earlier` on the way to `later`. Without `earlier`, the first on that way. */
  firstAfter(earlier: TurnRecord | undefined, later: TurnRecord | undefined): TurnRecord | undefined {
    let turn = later;
    while (turn && turn.previous !== (earlier?.id ?? null))
      turn = turn.previous ? this.get(turn.sessionKey, turn.previous) : undefined;
    return turn;
  }

  newestAfter({ sessionKey, id }: TurnRecord): TurnRecord | undefined {
    return this.#newest('session_key = ? AND previous = ?', sessionKey, id);
  }

  /** A fork has the same transcript rows as the source's active branch, and a cloned chat the same message ids. */
  copyBranch(sourceKey: string, current: TurnKey): void {
    const head = this.head(sourceKey)?.id ?? null;
    const fields = 'id, message_id, user_message_id, above_id, model, standing, previous, entry_id';
    this.#database.run(
      `WITH RECURSIVE branch (id) AS (
         SELECT ?3 UNION SELECT previous FROM branch JOIN turns ON session_key = ?1 AND turns.id = branch.id
       )
       INSERT OR REPLACE INTO turns (session_key, ${fields})
       SELECT ?2, ${fields} FROM turns WHERE session_key = ?1 AND id IN branch ORDER BY rowid`,
      ...[sourceKey, current.sessionKey, head],
    );
    this.#database.run(
      'INSERT OR IGNORE INTO recapped SELECT ?, turn_id, message_id FROM recapped WHERE session_key = ?',
      ...[current.sessionKey, sourceKey],
    );
    this.setHead(current.sessionKey, head);
    this.#makeLatest(current);
  }

  /** Open WebUI deletes a message together with its children. */
  outdate(chatId: string, messageId: string): void {
    this.#database.run(
      `DELETE FROM turns WHERE ${IN_CHAT} AND message_id = ? AND user_message_id IS NULL`,
      ...[chatId, messageId],
    );
    this.#outdateFrom(
      `SELECT session_key, id FROM turns WHERE ${IN_CHAT} AND ?2 IN (message_id, user_message_id, above_id)
       UNION SELECT session_key, turn_id FROM recapped WHERE ${IN_CHAT} AND message_id = ?2`,
      ...[chatId, messageId],
    );
  }

  /** Every turn in the session that has any other message than these. */
  outdateAllBut(sessionKey: string, messageIds: string[]): void {
    const kept = "(SELECT value FROM json_each(?2) UNION SELECT '')";
    this.#outdateFrom(
      `SELECT session_key, id FROM turns WHERE session_key = ?1 AND ${ENTERED} AND user_message_id NOT IN ${kept}
       UNION SELECT session_key, turn_id FROM recapped WHERE session_key = ?1 AND message_id NOT IN ${kept}`,
      ...[sessionKey, JSON.stringify(messageIds)],
    );
  }

  /** The Gateway no longer has the session, or is about to reset it. */
  lose(sessionKey: string): void {
    this.#database.run('DELETE FROM turns WHERE session_key = ? AND id = ?', sessionKey, ADOPTED);
    this.#database.run(
      `UPDATE turns SET standing = iif(standing = 'inside', 'outside', standing), previous = NULL, entry_id = '',
       leaf_id = NULL WHERE session_key = ? AND entry_id != ''`,
      sessionKey,
    );
    this.setHead(sessionKey, null);
  }

  /** The selected turns, and all that come after them in their session. */
  #outdateFrom(selection: string, ...values: string[]): void {
    this.#database.run(
      `WITH RECURSIVE affected (session_key, id) AS (
         ${selection}
         UNION SELECT turns.session_key, turns.id FROM affected JOIN turns
           ON turns.session_key = affected.session_key AND turns.previous = affected.id
       )
       UPDATE turns SET standing = 'outdated' WHERE (session_key, id) IN affected`,
      ...values,
    );
  }

  #makeLatest({ sessionKey, id }: TurnKey): void {
    const sql = 'UPDATE turns SET rowid = (SELECT max(rowid) + 1 FROM turns) WHERE session_key = ? AND id = ?';
    this.#database.run(sql, sessionKey, id);
  }

  #newest(condition: string, ...values: string[]): TurnRecord | undefined {
    return this.#database.get(`SELECT ${COLUMNS} FROM turns WHERE ${condition} ORDER BY rowid DESC LIMIT 1`, ...values);
  }
}
