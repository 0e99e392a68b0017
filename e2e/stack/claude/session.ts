import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export type ToolUse = { type: 'tool_use'; id: string; name: string; input: Record<string, unknown> };
export type ToolResult = { type: 'tool_result'; tool_use_id: string; content: string; is_error: boolean };
export type Block = { type: 'text'; text: string } | { type: 'thinking'; thinking: string } | ToolUse | ToolResult;
export type Message = { role: 'user' | 'assistant'; content: string | Block[]; id?: string; [field: string]: unknown };

/** A conversation, kept in the file where Claude Code keeps it. The Gateway reads that file into `chat.history`. */
export class Session {
  readonly messages: Message[];
  readonly #id: string;
  readonly #file: string;

  constructor(id: string) {
    const folder = join(homedir(), '.claude/projects', process.cwd().replace(/[^a-z\d]/gi, '-'));
    mkdirSync(folder, { recursive: true });
    this.#id = id;
    this.#file = join(folder, `${id}.jsonl`);
    const lines = existsSync(this.#file) ? readFileSync(this.#file, 'utf8').trim().split('\n') : [];
    this.messages = lines.map((line) => JSON.parse(line).message);
  }

  print(record: object): void {
    process.stdout.write(`${JSON.stringify({ ...record, session_id: this.#id })}\n`);
  }

  add(message: Message, fields: object = {}): void {
    const entry = { type: message.role, uuid: randomUUID(), message, ...fields };
    this.messages.push(message);
    appendFileSync(this.#file, `${JSON.stringify({ ...entry, timestamp: new Date().toISOString() })}\n`);
    this.print({ ...entry, parent_tool_use_id: null });
  }
}
