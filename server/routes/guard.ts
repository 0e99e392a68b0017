import type { MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { SECRET_HEADER } from '../openwebui/names.ts';

const REFUSAL =
  'The Claw server does not know this copy of the OpenClaw function. An admin can fix that by starting claw-webui with OWUI_API_KEY set.';

export function requireSecret(secret: string): MiddlewareHandler {
  return async (c, next) => {
    if (!(await timingSafeEqual(secret, c.req.header(SECRET_HEADER) ?? ''))) return c.text(REFUSAL, 401);
    await next();
  };
}
