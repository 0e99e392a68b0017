import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { loopback } from '../stack/ports.ts';

/** A proxy in front of Open WebUI that passes on no WebSocket, and answers these paths itself. */
export async function faultyProxy(owuiUrl: string, own: Record<string, string>) {
  const server = createServer(({ url = '', method, headers }, response) => {
    if (url in own) return response.end(own[url]);
    const forward = request(owuiUrl + url, { method, headers: { ...headers, connection: 'close' } }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
    );
    response.req.pipe(forward.on('error', () => response.destroy()));
  });
  await once(server.listen(0, loopback), 'listening');
  return {
    url: `http://${loopback}:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => void server.close().closeAllConnections(),
  };
}
