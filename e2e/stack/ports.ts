import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';

export const loopback = '127.0.0.1';

export async function listen(server: Server, port = 0): Promise<number> {
  await once(server.listen(port, loopback), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Below the range that the system hands out, so no connection takes the port while its service is stopped. */
export async function freePort(): Promise<number> {
  const probe = createServer();
  try {
    const port = await listen(probe, randomInt(20_000, 32_000));
    await once(probe.close(), 'close');
    return port;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
}
