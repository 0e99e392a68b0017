import { connect, createServer, type Socket } from 'node:net';
import { listen, loopback } from '../stack/ports.ts';

export type Link = { roundTripMs: number; downBytesPerMs: number; upBytesPerMs: number };

/** One direction of a link. All connections share its bandwidth. */
function lane(delayMs: number, bytesPerMs: number) {
  let freeAt = 0;
  return (from: Socket, to: Socket) => {
    let delivered = Promise.resolve();
    const carry = (bytes: number, deliver: () => void) => {
      freeAt = Math.max(freeAt, performance.now()) + bytes / bytesPerMs;
      const arrived = new Promise((resolve) => setTimeout(resolve, freeAt + delayMs - performance.now()));
      delivered = delivered.then(() => arrived).then(deliver);
    };
    from.on('data', (chunk) => carry(chunk.length, () => to.write(chunk)));
    from.on('close', () => carry(0, () => to.end())).on('error', () => to.destroy());
  };
}

/** The address of a TCP relay to `url` that is as slow as `link`. A browser's own throttling skips WebSocket frames. */
export async function slowly(url: string, link: Link): Promise<string> {
  const up = lane(link.roundTripMs / 2, link.upBytesPerMs);
  const down = lane(link.roundTripMs / 2, link.downBytesPerMs);
  const server = createServer({ noDelay: true }, (client) => {
    const target = connect({ host: loopback, port: Number(new URL(url).port), noDelay: true });
    up(client, target);
    down(target, client);
  });
  return `http://${loopback}:${await listen(server.unref())}`;
}
