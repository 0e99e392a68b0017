import { IN_CHAT } from './chats.ts';
import type { Database } from './database.ts';

/** The start of each side of a chat's first exchange. */
export type Opening = { asked: string; answered: string };

/** Holds a chat's opening from its first message until its second, which makes a title of it. */
export class OpeningStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  ask(sessionKey: string, text: string): void {
    this.#database.run(
      "INSERT OR REPLACE INTO openings SELECT key, ?, '' FROM sessions WHERE key = ?",
      text,
      sessionKey,
    );
  }

  answer(sessionKey: string, text: string): void {
    this.#database.run('UPDATE openings SET answered = ? WHERE session_key = ?', text, sessionKey);
  }

  take(chatId: string): Opening | undefined {
    return this.#database.all<Opening>(`DELETE FROM openings WHERE ${IN_CHAT} RETURNING asked, answered`, chatId)[0];
  }
}
