import { z } from 'zod';
import { lenient, maybeText } from '../lenient.ts';
import { PIPE_ID } from './names.ts';

const text = z.string().catch('');
const maybeId = lenient(z.string().min(1).max(256));

const blockSchema = z.object({
  text: maybeText,
  image_url: z
    .union([z.string(), z.object({ url: z.string() }).transform(({ url }) => url)])
    .optional()
    .catch(''),
});

const attachedSchema = z.object({
  /** `file`, `note`, `collection`, `chat`, `folder`, `url`, or `text`, which brings its own `content`. */
  type: text,
  id: maybeId,
  name: lenient(z.string().min(1)),
  url: maybeText,
  content_type: maybeText,
  content: maybeText,
});

export type Attached = z.infer<typeof attachedSchema>;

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
  features: z.object({ voice: z.boolean().optional(), code_interpreter: z.boolean().optional() }).catch({}),
  assistant_message_id: maybeId,
  regeneration_message_id: maybeId,
  /** This Open WebUI sets that field, as 0.12.0 does not. */
  names_regenerations: z.boolean().catch(true),
  /** For each of the last two messages, whether it ends with the text of `user_message`. */
  ends_as_typed: z.array(z.boolean()).catch([]),
  user_message: z
    .object({
      id: maybeId,
      parentId: maybeId,
      childrenIds: z.array(z.string()).catch([]),
      models: z.array(z.string()).catch([]),
    })
    .prefault({ id: undefined, parentId: undefined, childrenIds: [], models: [] }),
  /** Names what the user attached, images included, whatever the filters did with it. */
  uploads: z.array(attachedSchema).catch([]),
  files: z.array(attachedSchema).catch([]),
  /** Open WebUI has put passages into the prompts. The two base prompts are from just before that. */
  retrieved: z.boolean().catch(false),
  base_user_prompt: text,
  base_system_prompt: text,
  reasoning_effort: maybeId,
  claw: lenient(z.object({ thinking: maybeId })),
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

/** No client can set `isAnswer`: the newest message is then a card's answer to the reply that it continues. */
export type TurnRequest = z.infer<typeof turnRequestSchema> & { isAnswer?: true };

/** The reply that is regenerated with a suggestion. Open WebUI 0.12.0 only puts the suggestion after the question. */
export function revisedReplyOf(request: TurnRequest): string | undefined {
  if (request.names_regenerations) return request.regeneration_message_id;
  const [isQuestionBefore, isQuestionLast] = request.ends_as_typed;
  if (request.history.at(-1)?.role !== 'user' || !isQuestionBefore || isQuestionLast !== false) return undefined;
  return request.user_message.childrenIds.findLast((id) => id !== request.message_id);
}

/** The one background task whose answer a person asked for. */
export const MERGE_RESPONSES_TASK = 'moa_response_generation';
