import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';

export const loopback = '127.0.0.1';

export async function listen(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, loopback), 'listening');
  return (server.address() as AddressInfo).port;
}

/** A port stays free until its service has started, so the probe alone could pick it twice. */
const tried = new Set<number>();

/** Below the range that the system hands out, so no connection takes the port while its service is stopped. */
export async function freePort(): Promise<number> {
  const port = randomInt(20_000, 32_000);
  if (tried.has(port)) return freePort();
  tried.add(port);
  const probe = createServer();
  try {
    await listen(probe, port);
    await once(probe.close(), 'close');
    return port;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
}
