import { randomUUID } from 'node:crypto';
import { EventEmitter, on } from 'node:events';
import { GatewayClient } from '@openclaw/gateway-client';
import type { GatewayAddress } from '../../stack/gateway-client.ts';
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

  /** When a run first streams this text. */
  async function heard(text: string): Promise<number> {
    for await (const [{ stream, data }, at] of on(frames, 'agent', { signal: AbortSignal.timeout(90_000) }))
      if (stream === 'assistant' && data.text?.includes(text)) return at;
    throw new Error(`The Gateway never said ${text}`);
  }

  return {
    heard,
    stop: () => client.stop(),
    /** Milliseconds from `chat.send` to the first delta. `end` lets the model finish. */
    async timeTurn(sessionKey: string, message: string, answer: string, end: () => Promise<void>): Promise<number> {
      const [runId, sentAt] = [randomUUID(), now()];
      const [heardAt] = await Promise.all([
        heard(answer),
        client.request('chat.send', { sessionKey, message, idempotencyKey: runId }),
      ]);
      await end();
      await client.request('agent.wait', { runId, timeoutMs: 20_000 });
      return heardAt - sentAt;
    },
  };
}
