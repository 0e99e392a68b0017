import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';

const TIMEOUT_MS = 120_000;
const answerSchema = z.object({
  status: z.literal('ok'),
  result: z.object({ payloads: z.array(z.object({ text: maybeText, isError: z.literal(false).optional() })) }),
});

/** One call of an agent's model, with no tools, no persona and no memory. */
export async function askOnce(link: Pick<GatewayLink, 'request'>, agentId: string, message: string): Promise<string> {
  const idempotencyKey = randomUUID();
  const sessionKey = `agent:${agentId}:once-${idempotencyKey}`;
  const params = { agentId, sessionKey, message, idempotencyKey, modelRun: true, promptMode: 'none' };
  const { result } = await link.request('agent', params, answerSchema, { expectFinal: true, timeoutMs: TIMEOUT_MS });
  return result.payloads[0]?.text ?? '';
}
