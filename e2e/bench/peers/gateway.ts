import { randomUUID } from 'node:crypto';
import { EventEmitter, on } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { GatewayClient } from '@openclaw/gateway-client';
import type { GatewayAddress } from '../../stack/gateway-client.ts';
import { listen, loopback } from '../../stack/ports.ts';
import type { Exchange } from '../fixtures.ts';
import { now } from '../stopwatch.ts';

/** The Gateway with no front end: what it takes by itself, and when it said something. */
export async function listenToGateway({ url, token }: GatewayAddress) {
  const frames = new EventEmitter();
  const connected = Promise.withResolvers<unknown>();
  const client = new GatewayClient({
    url,
    token,
    deviceIdentity: null,
    scopes: ['operator.admin', 'operator.read', 'operator.write'],
    onHelloOk: connected.resolve,
    onConnectError: connected.reject,
    onEvent: ({ event, payload }) => event === 'agent' && frames.emit('agent', payload, now()),
  });
  client.start();
  await connected.promise;
  await client.request('sessions.subscribe', {});
  const comingFrames = () => on(frames, 'agent', { signal: AbortSignal.timeout(90_000) });

  /** When a run first streams this text. */
  async function heard(text: string): Promise<number> {
    for await (const [{ stream, data }, at] of comingFrames())
      if (stream === 'assistant' && data.text?.includes(text)) return at;
    throw new Error(`The Gateway never said ${text}`);
  }

  async function run(turn: object, onText: (delta: string) => void = () => {}): Promise<void> {
    const [id, coming] = [randomUUID(), comingFrames()];
    await client.request('chat.send', { ...turn, idempotencyKey: id });
    for await (const [{ runId, stream, data }] of coming) {
      if (runId === id && stream === 'assistant') onText(data.delta);
      if (runId === id && stream === 'lifecycle' && data.phase === 'end') return;
    }
  }

  async function timeFirstDelta({ first, finish }: Exchange, start: () => Promise<unknown>): Promise<number> {
    const startedAt = now();
    const [heardAt] = await Promise.all([heard(first).finally(finish), start()]);
    return heardAt - startedAt;
  }

  const relay = createServer(async (request, response) => {
    await run((await json(request)) as object, (delta) => response.write(delta));
    response.end();
  });

  return {
    heard,
    /** Takes a message, and streams the answer's text. It stores nothing and checks nothing. */
    relayUrl: `http://${loopback}:${await listen(relay)}`,
    timeChatSend: (session: string, said: Exchange) =>
      timeFirstDelta(said, () => run({ sessionKey: `agent:main:${session}`, message: said.prompt })),
    timeCompletion: (session: string, said: Exchange) =>
      timeFirstDelta(said, async () => {
        const messages = [{ role: 'user', content: said.prompt }];
        const response = await fetch(`${url.replace(/^ws/, 'http')}/v1/chat/completions`, {
          method: 'POST',
          headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
          body: JSON.stringify({ model: 'openclaw/main', user: session, stream: true, messages }),
        });
        await response.text();
      }),
    stop() {
      relay.close();
      client.stop();
    },
  };
}
