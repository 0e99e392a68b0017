import { z } from 'zod';
import { lenient } from '../lenient.ts';
import { type GatewayLink, isRefusal } from './link.ts';
import { agentIdOf } from './session-key.ts';

const modelsSchema = z.object({
  models: z.array(
    z.object({
      id: z.string(),
      provider: z.string(),
      input: lenient(z.array(z.string())),
      tags: lenient(z.array(z.string())),
    }),
  ),
});

/** Where the Gateway serves a file that it has not stored. Only for a path that the session's own agent named. */
export function unstoredFileAddress(sessionKey: string, path: string): string {
  const query = new URLSearchParams({ source: path, sessionKey, agentId: agentIdOf(sessionKey) });
  return `/__openclaw__/assistant-media?${query}`;
}

/** The Gateway takes images for such a model without a word. `model` is `provider/id`, or null for the agent's own. */
export async function isBlind(
  link: Pick<GatewayLink, 'request'>,
  sessionKey: string,
  model: string | null,
): Promise<boolean> {
  const { models } = await link
    .request('models.list', { agentId: agentIdOf(sessionKey), includeDetails: true }, modelsSchema)
    .catch((error: unknown) => (isRefusal(error) ? { models: [] } : Promise.reject(error)));
  const entry = models.find(({ provider, id, tags }) =>
    model ? `${provider}/${id}` === model : tags?.includes('default'),
  );
  return entry?.input?.includes('image') === false;
}
