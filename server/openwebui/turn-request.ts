import { z } from 'zod';
import { PIPE_ID } from './names.ts';

const text = z.string().catch('');
const maybeId = z.string().min(1).max(256).optional().catch(undefined);

const blockSchema = z.object({
  text: z.string().optional().catch(undefined),
  image_url: z.object({ url: z.string() }).optional().catch(undefined),
});

/** What the Pipe (`functions/pipe.py`) posts. Most of it is the client's word, so nothing optional can spoil the rest. */
export const turnRequestSchema = z.object({
  task_id: z.string(),
  /** The Pipe has read some of this reply before. */
  resumed: z.boolean().default(false),
  model: z.string().startsWith(`${PIPE_ID}.`),
  picked_model: maybeId,
  stream: z.boolean(),
  user: z.object({ id: z.string(), name: text, email: text, role: z.string() }),
  chat_id: maybeId,
  message_id: maybeId,
  task: maybeId,
  features: z.object({ voice: z.boolean().optional() }).catch({}),
  assistant_message_id: maybeId,
  regeneration_message_id: maybeId,
  user_message: z
    .object({
      id: maybeId,
      parentId: maybeId,
      models: z.array(z.string()).catch([]),
      files: z.array(z.record(z.string(), z.unknown())).catch([]),
    })
    .prefault({ models: [], files: [] }),
  reasoning_effort: maybeId,
  claw: z.object({ thinking: maybeId }).optional().catch(undefined),
  system: text,
  newest: z.object({
    role: text,
    content: z
      .union([z.string().transform((said) => [blockSchema.parse({ text: said })]), z.array(blockSchema)])
      .catch([]),
  }),
  history: z.array(z.object({ role: z.enum(['user', 'assistant']), text })),
  valves: z.record(z.string(), z.unknown()),
});

export type TurnRequest = z.infer<typeof turnRequestSchema>;

/** The one background task whose answer a person asked for. */
export const MERGE_RESPONSES_TASK = 'moa_response_generation';
