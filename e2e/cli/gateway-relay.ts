import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';
import { WebSocket, WebSocketServer } from 'ws';
import { loopback } from '../stack/ports.ts';

type RelayOptions = { localAddress?: string; rewrite?(frame: string): string };

/** The Gateway pairs anything from loopback silently. */
export const outerAddress = Object.values(networkInterfaces())
  .flat()
  .find((candidate) => candidate?.family === 'IPv4' && !candidate.internal)?.address;

/** A hop in front of the real Gateway that can come from another of this machine's addresses, or edit our frames. */
export async function relayToGateway(gatewayUrl: string, { localAddress, rewrite = String }: RelayOptions) {
  const server = new WebSocketServer({ host: loopback, port: 0 });
  server.on('connection', (client) => {
    // The Gateway speaks first, so its side is open before the client sends.
    const gateway = new WebSocket(gatewayUrl, { localAddress });
    client.on('message', (frame) => gateway.send(rewrite(String(frame))));
    gateway.on('message', (frame) => client.send(String(frame)));
    client.on('error', () => gateway.terminate()).on('close', () => gateway.terminate());
    gateway.on('error', () => client.close()).on('close', () => client.close());
  });
  await once(server, 'listening');
  return {
    url: `ws://${loopback}:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]() {
      for (const client of server.clients) client.terminate();
      server.close();
    },
  };
}
