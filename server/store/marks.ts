import { IN_CHAT } from './chats.ts';
import type { Database } from './database.ts';

type Claimant = { id: string; chatId: string; sessionKey: string };

/** What is done only once in a chat. A mark goes when its session does. */
export class MarkStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** True for the chat's first reply to ask, also when that one is taken up again after a restart. */
  claim({ id, chatId, sessionKey }: Claimant, name: string): boolean {
    const holder = this.#database.get<{ id: string }>(
      `SELECT reply_id AS id FROM marks WHERE ${IN_CHAT} AND name = ?`,
      ...[chatId, name],
    );
    if (holder) return holder.id === id;
    this.#database.run('INSERT INTO marks SELECT key, ?, ? FROM sessions WHERE key = ?', name, id, sessionKey);
    return true;
  }
}
