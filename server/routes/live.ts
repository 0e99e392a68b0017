import { upgradeWebSocket } from '@hono/node-server';
import { Hono } from 'hono';
import type { Status } from '../status/status.ts';

export function liveRoutes(_status: Status): Hono {
  return new Hono().get(
    '/live',
    upgradeWebSocket(() => ({})),
  );
}
