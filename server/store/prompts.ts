import { EventEmitter } from 'node:events';
import type { Turn } from '../chats/turn.ts';
import type { GatewayPrompt } from '../gateway/prompts.ts';
import type { User } from '../openwebui/names.ts';
import type { Question } from '../reply/questions.ts';
import type { Database } from './database.ts';

/** A question with which a finished reply's text ended. The Gateway knows nothing of it. */
export type MarkedPrompt = {
  kind: 'marked';
  /** That of the reply. */
  id: string;
  questions: readonly Question[];
  secret: boolean;
  messageId: string;
  model: string;
  expiresAt: number;
  /** Those of the turn that led to it. */
  settings?: Pick<Turn, 'modelId' | 'system' | 'chipThinking' | 'paramsThinking'>;
};

/** `sessionKey` is the chat's own, even when a sub-agent or an automation asks. */
export type PromptPlace = { chatId: string; sessionKey: string; userId: string; asker?: string };
export type Prompt = (GatewayPrompt | MarkedPrompt) & PromptPlace;

/** What waits for a person, oldest first. Answers are never stored here. */
export class PromptStore extends EventEmitter<{ change: [] }> {
  readonly #database: Database;
  readonly #waiting: Map<string, Prompt>;

  constructor(database: Database) {
    super();
    this.setMaxListeners(0);
    this.#database = database;
    const rows = database.all<{ id: string; prompt: string }>('SELECT id, prompt FROM prompts ORDER BY rowid');
    this.#waiting = new Map(rows.map((row) => [row.id, JSON.parse(row.prompt) as Prompt]));
  }

  get all(): Prompt[] {
    return [...this.#waiting.values()];
  }

  get(id: string): Prompt | undefined {
    return this.#waiting.get(id);
  }

  add(prompt: Prompt): void {
    this.#database.run('INSERT OR REPLACE INTO prompts VALUES (?, ?)', prompt.id, JSON.stringify(prompt));
    this.#waiting.set(prompt.id, prompt);
    this.emit('change');
  }

  remove(id: string): void {
    if (!this.#waiting.delete(id)) return;
    this.#database.run('DELETE FROM prompts WHERE id = ?', id);
    this.emit('change');
  }

  removeWhere(isOver: (prompt: Prompt) => boolean): void {
    for (const { id } of this.all.filter(isOver)) this.remove(id);
  }

  /** Whoever sent a session's latest turn to start is the one whom its agent asks. */
  senderOf(sessionKey: string): User | undefined {
    const row = this.#database.get<{ user: string }>('SELECT user FROM senders WHERE session_key = ?', sessionKey);
    return row && (JSON.parse(row.user) as User);
  }

  setSender(sessionKey: string, user: User): void {
    const sql = 'INSERT OR REPLACE INTO senders SELECT key, ? FROM sessions WHERE key = ?';
    this.#database.run(sql, JSON.stringify(user), sessionKey);
  }
}
