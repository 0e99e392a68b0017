import { Hono } from 'hono';
import type { GatewayLink } from '../gateway/link.ts';
import type { Host } from '../openwebui/host.ts';
import { PIPE_ID } from '../openwebui/names.ts';

export function healthRoutes(link: Pick<GatewayLink, 'state'>, host: Pick<Host, 'hello'>): Hono {
  return new Hono().get('/health', async (c) => {
    const gateway = link.state.up ? 'up' : 'down';
    const openWebUI = await host.hello().then(
      ({ functions }) => (functions[PIPE_ID]?.active ? 'up' : 'down'),
      () => 'down',
    );
    return c.json({ gateway, openWebUI }, gateway === 'up' && openWebUI === 'up' ? 200 : 503);
  });
}
