import { HostError } from '../../openwebui/host.ts';
import type { MessageAddress } from '../../openwebui/messages.ts';
import { streamEncoder } from '../../openwebui/stream-encoder.ts';
import { foldLines } from '../../openwebui/testing/output.ts';
import type { LiveReply } from '../live-reply.ts';
import { read } from '../reader.ts';

type Output = ReturnType<typeof foldLines>;
export type Message = {
  id: string;
  parentId: string | null;
  request?: string;
  done: boolean;
  cut?: boolean;
  output: Output;
};
type Task = { cancel: AbortController; connection: AbortController; over: Promise<void> };

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** Open WebUI in memory, with one chat: its messages, the tasks that write them, and the host function's operations. */
export class ModelOpenWebui {
  readonly messages: Message[] = [];
  up = true;
  /** Undefined while the server is down. */
  findReply: ((replyId: string) => LiveReply | undefined) | undefined;
  readonly #tasks = new Map<string, Task>();

  readonly host = { owners: async ([chatId = '']: string[]) => ({ [chatId]: 'owner' }), call: async () => null };

  readonly operations = {
    emit: () => this.#reach(),
    origin: async () => null,
    ancestors: async ({ messageId }: MessageAddress) => {
      await this.#reach();
      const above = this.messages.slice(0, this.messages.findIndex(({ id }) => id === messageId) + 1);
      return above.reverse().map(({ id, request }) => ({ id, role: request ? 'user' : 'assistant' }));
    },
    isUnfinished: async () => false,
    settle: async ({ messageId }: MessageAddress) => {
      await this.#reach();
      await this.#tasks.get(messageId)?.over;
      await this.#reach();
      const { done, cut } = this.#require(messageId);
      return done && !cut;
    },
    annotate: async ({ messageId }: MessageAddress, _trimmings: unknown, output?: Output) => {
      await this.#reach();
      if (output) Object.assign(this.#require(messageId), { output, done: true, cut: false });
    },
    attach: async ({ messageId }: MessageAddress, { replyId, newAfter }: { replyId: string; newAfter?: string }) => {
      await this.#reach();
      if (newAfter !== undefined && !this.messages.some(({ id }) => id === messageId)) this.add(messageId);
      this.write(messageId, async () => this.findReply?.(replyId));
      await this.#reach();
      return this.#require(messageId).parentId;
    },
  };

  add(id: string, request?: string): Message {
    const message = {
      id,
      parentId: this.messages.at(-1)?.id ?? null,
      request,
      done: request !== undefined,
      output: [],
    };
    this.messages.push(message);
    return message;
  }

  /** Reads as `relay.py` does: again and again until the end, saving only then or when cancelled. */
  write(messageId: string, open: () => Promise<LiveReply | undefined>): void {
    if (this.#tasks.has(messageId)) throw new Error(`Two tasks are writing ${messageId}`);
    const message = Object.assign(this.#require(messageId), { output: [], done: false, cut: false });
    const task: Task = { cancel: new AbortController(), connection: new AbortController(), over: Promise.resolve() };
    const run = async (): Promise<void> => {
      let [output, whole, resumed] = [foldLines([], []), false, false];
      while (!whole && !task.cancel.signal.aborted) {
        task.connection = new AbortController();
        const gone = AbortSignal.any([task.cancel.signal, task.connection.signal]);
        const live = await open();
        const write = async (lines: object[]) => {
          await pause(1);
          if (!gone.aborted) output = foldLines(output, lines);
        };
        if (live)
          whole = await read(
            live,
            streamEncoder({ scope: live.saved.id, resumed, earlier: [], continuing: false }),
            write,
            gone,
          );
        resumed = true;
        await pause(whole || task.cancel.signal.aborted ? 1 : 500);
      }
      // A crash leaves no task to save anything.
      if (this.#tasks.get(messageId) !== task) return;
      Object.assign(message, { output, done: true, cut: !whole });
      this.#tasks.delete(messageId);
    };
    this.#tasks.set(messageId, task);
    task.over = run();
  }

  cutConnections(): void {
    for (const task of this.#tasks.values()) task.connection.abort();
  }

  cancelTasks(): void {
    for (const task of this.#tasks.values()) task.cancel.abort();
  }

  crash(): void {
    this.up = false;
    this.cancelTasks();
    this.#tasks.clear();
  }

  async #reach(): Promise<void> {
    await pause(1);
    if (!this.up) throw new HostError('down', 'Open WebUI is down');
  }

  #require(messageId: string): Message {
    const message = this.messages.find(({ id }) => id === messageId);
    if (!message) throw new HostError('message-gone', messageId);
    return message;
  }
}
