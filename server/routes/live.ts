import { upgradeWebSocket } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import type { Status, Visitor } from '../status/status.ts';
import { pageMessageSchema, type ServerMessage } from './live-messages.ts';

const USER_HEADER = 'X-Claw-User';
const userSchema = z.object({ id: z.string(), name: z.string(), email: z.string(), role: z.string() });
const numberedSchema = z.object({ id: z.int() }).catch({ id: -1 });

function parseJson(text: unknown): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return undefined;
  }
}

/** A page's socket, which Open WebUI has authenticated and relays. */
export function liveRoutes(status: Pick<Status, 'connect'>): Hono {
  return new Hono().get(
    '/live',
    upgradeWebSocket((c) => {
      const user = userSchema.safeParse(parseJson(c.req.header(USER_HEADER))).data;
      if (!user) throw new HTTPException(400, { message: `The ${USER_HEADER} header must name the signed-in user.` });
      let visitor: Visitor | undefined;
      return {
        onOpen(_event, socket) {
          visitor = status.connect(user, (message) => socket.send(JSON.stringify(message)));
        },
        onMessage({ data }, socket) {
          const sent = parseJson(data);
          const message = pageMessageSchema.safeParse(sent).data;
          if (message) return visitor?.receive(message);
          const text = 'The Claw server did not understand this request. Reload the page.';
          socket.send(JSON.stringify({ type: 'problem', ...numberedSchema.parse(sent), text } satisfies ServerMessage));
        },
        onClose: () => visitor?.leave(),
      };
    }),
  );
}
