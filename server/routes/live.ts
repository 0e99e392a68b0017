import { upgradeWebSocket } from '@hono/node-server';
import { Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { WebSocket } from 'ws';
import { LIMITS } from '../limits.ts';
import type { Log } from '../log.ts';
import { userSchema } from '../openwebui/names.ts';
import { parseJson } from '../reply/json.ts';
import type { Status } from '../status/status.ts';
import { CLOSE_OVER_LIMIT, type PageSocket, servePage } from './page-socket.ts';

const USER_HEADER = 'X-Claw-User';

/** A page's socket, which Open WebUI has authenticated and relays. */
export function liveRoutes(status: Pick<Status, 'connect'>, log: Log): Hono {
  const pagesByUser = new Map<string, Set<PageSocket>>();
  return new Hono().get(
    '/live',
    upgradeWebSocket((c) => {
      const user = userSchema.safeParse(parseJson(c.req.header(USER_HEADER))).data;
      if (!user) throw new HTTPException(400, { message: `The ${USER_HEADER} header must name the signed-in user.` });
      const pages = pagesByUser.get(user.id) ?? new Set();
      pagesByUser.set(user.id, pages);
      let page: PageSocket | undefined;
      return {
        onOpen(_event, socket) {
          if (pages.size >= LIMITS.socketsPerUser)
            return socket.close(CLOSE_OVER_LIMIT, `Over the limit of ${LIMITS.socketsPerUser} tabs.`);
          page = servePage(status, log, user, socket.raw as WebSocket);
          pages.add(page);
        },
        onMessage: ({ data }) => page?.receive(data),
        onClose() {
          page?.leave();
          if (page) pages.delete(page);
        },
      };
    }),
  );
}
