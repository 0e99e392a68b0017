import { z } from 'zod';

const subject = z.object({ id: z.string() });

/** What the host function reports: Open WebUI's own events, and the two `tasks.` routes that it listens on. */
export const hostEventSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('system.startup.completed') }),
  z.object({ event: z.literal('function.enabled') }),
  z.object({ event: z.literal('function.valves_updated') }),
  z.object({ event: z.literal('chat.deleted'), subject }),
  z.object({ event: z.literal('chat.deleted_all') }),
  z.object({ event: z.literal('folder.deleted') }),
  z.object({ event: z.literal('user.deleted'), subject }),
  z.object({ event: z.literal('message.deleted'), subject, data: z.object({ chat_id: z.string().optional() }) }),
  z.object({ event: z.literal('host.called_back') }),
  z.object({ event: z.literal('tasks.listed'), subject }),
  z.object({
    event: z.literal('tasks.stopping'),
    subject,
    actor: subject,
    /** It could not be reported at the time. */
    late: z.boolean().default(false),
    data: z.object({ task_ids: z.array(z.string()), intent: z.string().nullish() }),
  }),
]);

export type HostEvent = z.infer<typeof hostEventSchema>;

export const FORWARDED_EVENTS: string[] = hostEventSchema.options.map((option) => option.shape.event.value);
