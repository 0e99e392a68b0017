import { z } from 'zod';
import type { PlanStep, Reply } from '../reply/reply.ts';
import type { Host } from './host.ts';
import { fileUrl } from './items.ts';

/** A reply's place in Open WebUI. `userId` is whose tabs get its stream; `taskId` names the task that writes it. */
export type MessageAddress = { chatId: string; ownerId: string; userId: string; messageId: string; taskId: string };

export type PageEvent = { type: string; data?: unknown };

/** What a finished message holds besides its items. */
export type Trimmings = { statuses: readonly string[]; embeds: readonly string[]; files: readonly object[] };

const nothing = z.unknown();
/** Shorter than the five minutes after which `fetch` gives up by itself. */
const LONGEST_SETTLE_MS = 240_000;
export const MOST_ANCESTORS = 1000;

export const where = ({ chatId, ownerId, messageId }: MessageAddress): object => ({
  chat_id: chatId,
  owner_id: ownerId,
  message_id: messageId,
});

/** The host function's operations on messages (`functions/replies.py`, `functions/chat_reads.py`). */
export class Messages {
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  /** With `newAfter`, a message that does not exist yet is added at the end of that one's branch. Returns its parent. */
  async attach(
    address: MessageAddress,
    reader: { replyId: string; model: string; newAfter?: string },
  ): Promise<string | null> {
    const input = {
      ...where(address),
      user_id: address.userId,
      task_id: address.taskId,
      model: reader.model,
      stream_path: `/replies/${encodeURIComponent(reader.replyId)}`,
      new_after: reader.newAfter,
    };
    return (await this.#host.call('attach', input, z.object({ parent_id: z.string().nullable() }))).parent_id;
  }

  /** Waits until nothing is writing the message. True if the last writer got to its end. */
  async settle(address: MessageAddress): Promise<boolean> {
    const input = { ...where(address), task_id: address.taskId };
    const schema = z.object({ done: z.boolean(), cut: z.boolean() });
    const { done, cut } = await this.#host.call('settle', input, schema, AbortSignal.timeout(LONGEST_SETTLE_MS));
    return done && !cut;
  }

  async emit({ chatId, userId, messageId }: MessageAddress, events: PageEvent[]): Promise<void> {
    await this.#host.call('emit', { chat_id: chatId, user_id: userId, message_id: messageId, events }, nothing);
  }

  /** `output` is for a message whose own stream did not get to save it. */
  async annotate(
    address: MessageAddress,
    { statuses, embeds, files }: Trimmings,
    output?: readonly object[],
  ): Promise<void> {
    const fields = {
      statusHistory: statuses.map((description) => ({ description, done: true })),
      ...(embeds.length > 0 && { embeds }),
      ...(files.length > 0 && { files }),
      ...(output && { output, done: true }),
    };
    await this.#host.call('annotate', { ...where(address), fields }, nothing);
  }

  /** Ends the task that writes a deleted message, whose last save puts the message back, and deletes it again. */
  async discard(address: MessageAddress): Promise<void> {
    await this.#host.call('cancel', { task_id: address.taskId }, nothing);
    await this.settle(address);
    await this.#host.call('remove', where(address), nothing);
  }

  async move(address: MessageAddress, parentId: string): Promise<void> {
    await this.#host.call('annotate', { ...where(address), fields: { parentId } }, nothing);
  }

  /** The message and those above it, nearest first. */
  ancestors(address: MessageAddress): Promise<{ id: string; role: string }[]> {
    const schema = z.array(z.object({ id: z.string(), role: z.string().catch('') }));
    return this.#host.call('ancestors', { ...where(address), limit: MOST_ANCESTORS }, schema);
  }

  isUnfinished(address: MessageAddress): Promise<boolean> {
    return this.#host.call('is_unfinished', where(address), z.boolean());
  }

  /** Whether this reply comes of an edit or a regeneration. */
  async replaces(address: MessageAddress): Promise<boolean> {
    const schema = z.object({ versions: z.number(), replies: z.number(), models: z.number() }).nullable();
    const count = await this.#host.call('count_branches', where(address), schema);
    return count !== null && (count.versions > 1 || count.replies > Math.max(count.models, 1));
  }

  output(address: MessageAddress): Promise<object[]> {
    return this.#host.call('output', where(address), z.array(z.looseObject({})));
  }

  /** The chat that this one says it was copied from. */
  origin({ chatId, ownerId }: MessageAddress): Promise<string | null> {
    return this.#host.call('origin', { chat_id: chatId, owner_id: ownerId }, z.string().nullable().catch(null));
  }
}

export const pageEvents = {
  working: (description: string): PageEvent => ({ type: 'status', data: { description, done: false } }),
  plan: (steps: readonly PlanStep[]): PageEvent => ({
    type: 'chat:message:tasks',
    data: { tasks: steps.map(({ text, status }, index) => ({ id: String(index + 1), content: text, status })) },
  }),
  embeds: (embeds: readonly string[]): PageEvent => ({ type: 'embeds', data: { embeds } }),
  output: (output: readonly object[]): PageEvent => ({ type: 'chat:completion', data: { output } }),
  toast: (content: string): PageEvent => ({ type: 'notification', data: { type: 'warning', content } }),
  title: (title: string): PageEvent => ({ type: 'chat:title', data: title }),
  reload: (): PageEvent => ({ type: 'chat:reload' }),
  /** A status row that is not closed shimmers for ever. */
  finished: ({ statuses, files }: Trimmings): PageEvent[] => [
    ...(files.length > 0 ? [{ type: 'files', data: { files } }] : []),
    ...(statuses.length > 0 ? statuses : ['']).map((description) => ({
      type: 'status',
      data: { description, done: true, hidden: description === '' },
    })),
  ],
};

export function filesOf(reply: Reply): object[] {
  return reply.parts.flatMap((part) =>
    part.kind === 'media' && part.file
      ? [{ type: 'file', id: part.file.id, url: fileUrl(part.file.id), name: part.name, size: part.file.size }]
      : [],
  );
}
