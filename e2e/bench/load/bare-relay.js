// The floor: the least that any Node program does to pass the Gateway's deltas on over HTTP.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { WebSocket } from 'ws';

/** @type {Map<string, import('node:http').ServerResponse>} */
const readers = new Map();
const gateway = new WebSocket(process.env.GATEWAY_URL ?? '');

gateway.on('message', (data) => {
  const { payload } = JSON.parse(String(data));
  const reader = readers.get(payload.runId);
  if (payload.stream === 'assistant') reader?.write(`data: ${JSON.stringify({ delta: payload.data.delta })}\n\n`);
  if (payload.state !== 'final') return;
  reader?.end(': end\n\n');
  readers.delete(payload.runId);
});

const server = createServer(async (request, response) => {
  const { message_id: id } = /** @type {{ message_id: string }} */ (await json(request));
  readers.set(id, response);
  response.flushHeaders();
  const params = { sessionKey: id, idempotencyKey: id, message: id };
  gateway.send(JSON.stringify({ id, method: 'chat.send', params }));
});

gateway.on('open', () => server.listen(Number(process.env.PORT), '127.0.0.1', () => console.log('Listening\nReady')));
