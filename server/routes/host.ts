import { zValidator } from '@hono/zod-validator';
import { Hono } from 'hono';
import { z } from 'zod';
import type { Chats } from '../chats/chats.ts';
import type { ChatContext } from '../chats/context.ts';
import type { CommandPrompts } from '../chats/extras/slash-commands.ts';
import { type HostEvent, hostEventSchema } from '../openwebui/host-events.ts';
import { PIPE_ID } from '../openwebui/names.ts';

type Dependencies = { context: ChatContext; chats: Chats; prompts: CommandPrompts; syncHost(): void };

/** What the two functions ask and tell, apart from replies. */
export function hostRoutes({ context, chats, prompts, syncHost }: Dependencies): Hono {
  function handle(event: HostEvent): void {
    switch (event.event) {
      case 'system.startup.completed':
      case 'function.enabled':
      case 'function.valves_updated':
        syncHost();
        break;
      case 'chat.deleted':
        void chats.forgetDeleted([event.subject.id]);
        break;
      case 'chat.deleted_all':
      case 'folder.deleted':
        void chats.forgetDeleted();
        break;
      case 'user.deleted':
        void chats.forgetDeleted(undefined, event.subject.id);
        break;
      case 'message.deleted':
        chats.messageDeleted(event.data.chat_id ?? '', event.subject.id);
        break;
      case 'tasks.listed':
        chats.tabReturned(event.subject.id);
        break;
      case 'tasks.stopping':
        chats.requestStop({
          chatId: event.subject.id,
          userId: event.actor.id,
          certain: event.data.intent === 'stop',
          onlyTasks: event.late ? event.data.task_ids : undefined,
        });
        break;
    }
  }

  return new Hono()
    .post('/models', zValidator('json', z.object({ valves: z.record(z.string(), z.unknown()) })), (c) => {
      context.valves.apply(c.req.valid('json').valves);
      // Each page load asks for the models.
      void prompts.check();
      return c.json({
        models: context.catalog.models.map(({ id, name }) => ({ id: id.slice(PIPE_ID.length + 1), name })),
      });
    })
    .post('/events', async (c) => {
      // A refusal would make the host function send the event again.
      const event = hostEventSchema.safeParse(await c.req.json()).data;
      if (event) handle(event);
      return c.json({});
    });
}
