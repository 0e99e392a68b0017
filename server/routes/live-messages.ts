import { z } from 'zod';
import { PERMISSION_MODES } from '../gateway/permissions.ts';
import { DECISIONS } from '../gateway/prompts.ts';
import type { Views } from '../status/views.ts';

export type * from '../status/views.ts';

const id = z.string().min(1).max(300);
const inChat = { chatId: id };

const topicSchema = z.discriminatedUnion('name', [
  z.object({ name: z.literal('page') }),
  z.object({
    name: z.enum(['chat', 'context', 'limits', 'background', 'subagents', 'previews', 'agents', 'cost']),
    ...inChat,
  }),
  z.object({ name: z.literal('agent'), ...inChat, callId: id }),
  /** `earlier` counts the presses of "Show earlier steps". */
  z.object({ name: z.literal('run'), ...inChat, key: id, earlier: z.int().min(0).max(100) }),
]);

const actionSchema = z.discriminatedUnion('name', [
  z.object({ name: z.literal('ping') }),
  z.object({
    name: z.literal('respond'),
    id,
    response: z.union([z.enum(DECISIONS), z.array(z.array(z.string().min(1).max(100_000)).max(100)).max(10), z.null()]),
  }),
  z.object({ name: z.literal('set-permissions'), ...inChat, mode: z.enum(PERMISSION_MODES) }),
  z.object({ name: z.literal('set-thinking'), ...inChat, level: z.string().regex(/^[\w-]{1,32}$/) }),
  /** `position` tells apart a reply's sub-agents of the same name. */
  z.object({ name: z.literal('find-subagent'), ...inChat, messageId: id, cardName: id, position: z.int().min(0) }),
  z.object({ name: z.literal('compact'), ...inChat }),
  z.object({ name: z.literal('change-goal'), ...inChat, goalId: id, change: z.enum(['pause', 'resume', 'clear']) }),
  z.object({ name: z.literal('stop-subagent'), ...inChat, key: id }),
  z.object({ name: z.literal('message-subagent'), ...inChat, key: id, text: z.string().trim().min(1).max(100_000) }),
  z.object({ name: z.literal('stop-job'), ...inChat, jobId: id }),
  z.object({
    name: z.literal('change-automation'),
    ...inChat,
    automationId: id,
    change: z.enum(['run', 'pause', 'resume', 'remove']),
  }),
]);

/** The page numbers its watches and actions, and every answer carries that number. */
export const pageMessageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('watch'), id: z.int(), topic: topicSchema }),
  z.object({ type: z.literal('unwatch'), id: z.int() }),
  z.object({ type: z.literal('act'), id: z.int(), action: actionSchema }),
]);

export type Topic = z.infer<typeof topicSchema>;
export type Action = z.infer<typeof actionSchema>;
export type PageMessage = z.infer<typeof pageMessageSchema>;

export type ServerMessage = { id: number } & (
  | { type: 'view'; view: Views[keyof Views] }
  | { type: 'done'; result?: string }
  /** A watch goes on after a problem, and its next view ends it. */
  | { type: 'problem'; text: string }
  /** A chat with no session yet and another user's chat get the same answer. */
  | { type: 'refused'; text: string }
);
