import { connect, createServer, type Socket } from 'node:net';
import { listen, loopback } from './ports.ts';

export type Relay = { port: number; cut(): void; block(): void; unblock(): void };

/** A TCP hop in front of a service, where a test can break the network without stopping either side. */
export async function startRelay(targetPort: number): Promise<Relay> {
  const sockets = new Set<Socket>();
  let blocked = false;

  function pipe(from: Socket, to: Socket): void {
    sockets.add(from);
    from.on('error', () => to.destroy()).on('close', () => sockets.delete(from));
    from.pipe(to);
  }

  function cut(): void {
    for (const socket of sockets) socket.destroy();
  }

  const options = { noDelay: true, allowHalfOpen: true };
  const server = createServer(options, (client) => {
    if (blocked) return void client.resetAndDestroy();
    const target = connect({ ...options, host: loopback, port: targetPort });
    pipe(client, target);
    pipe(target, client);
  });

  return {
    port: await listen(server),
    cut,
    block() {
      blocked = true;
      cut();
    },
    unblock() {
      blocked = false;
    },
  };
}
