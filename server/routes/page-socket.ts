import type { WebSocket } from 'ws';
import { z } from 'zod';
import { LIMITS, MEGABYTE } from '../limits.ts';
import type { Log } from '../log.ts';
import type { User } from '../openwebui/names.ts';
import { parseJson } from '../reply/json.ts';
import type { Status } from '../status/status.ts';
import { pageMessageSchema, type ServerMessage } from './live-messages.ts';

export type Socket = Pick<WebSocket, 'bufferedAmount' | 'send' | 'close' | 'terminate'>;
export type PageSocket = { receive(data: unknown): void; leave(): void };

export const CLOSE_OVER_LIMIT = 1008;
const numberedSchema = z.object({ id: z.int() }).catch({ id: -1 });

/** Whether one more message is within the rate. */
function allowance(): () => boolean {
  let [left, countedAt] = [LIMITS.messagesAtOnce, performance.now()];
  return () => {
    const now = performance.now();
    left = Math.min(left + ((now - countedAt) / 1000) * LIMITS.messagesPerSecond, LIMITS.messagesAtOnce) - 1;
    countedAt = now;
    return left >= 0;
  };
}

/** Serves one tab within its limits. Past one its socket is closed, and the tab reconnects to fresh views. */
export function servePage(status: Pick<Status, 'connect'>, log: Log, user: User, socket: Socket): PageSocket {
  const withinRate = allowance();
  let open = true;
  const visitor = status.connect(user, send);

  function leave(): void {
    open = false;
    visitor.leave();
  }

  function send(message: ServerMessage): void {
    if (!open) return;
    if (socket.bufferedAmount > LIMITS.unreadMegabytes * MEGABYTE) {
      log.warn({ userId: user.id }, 'Dropped the socket of a tab that has stopped reading.');
      leave();
      // A closing frame would wait behind all that is unread.
      socket.terminate();
    } else socket.send(JSON.stringify(message));
  }

  function receive(data: unknown): void {
    if (open && !withinRate()) {
      leave();
      socket.close(CLOSE_OVER_LIMIT, `Over the limit of ${LIMITS.messagesPerSecond} messages a second.`);
    }
    if (!open) return;
    const sent = parseJson(String(data));
    const message = pageMessageSchema.safeParse(sent).data;
    const text = 'The Claw server did not understand this request. Reload the page.';
    if (message) visitor.receive(message);
    else send({ type: 'problem', ...numberedSchema.parse(sent), text });
  }

  return { receive, leave };
}
