import { z } from 'zod';
import { lenient, maybeFlag, maybeNumber, maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';
import { thinkingLevelsSchema } from './session-row.ts';

const modelSchema = z.object({
  id: z.string(),
  provider: z.string(),
  name: maybeText,
  available: maybeFlag,
  contextWindow: maybeNumber,
  thinkingLevels: thinkingLevelsSchema,
});

const agentSchema = z.object({
  id: z.string(),
  name: maybeText,
  model: lenient(z.object({ primary: maybeText })),
  thinkingLevels: thinkingLevelsSchema,
});

export type Offer = { models: z.infer<typeof modelSchema>[]; agents: z.infer<typeof agentSchema>[] };

export async function readOffer(link: Pick<GatewayLink, 'request'>, agentId: string): Promise<Offer> {
  const { agents } = await link.request('agents.list', {}, z.object({ agents: z.array(agentSchema) }));
  // A Gateway with several agents wants to know whose models to list.
  const params = { agentId: (agents.find((agent) => agent.id === agentId) ?? agents[0])?.id };
  const { models } = await link.request('models.list', params, z.object({ models: z.array(modelSchema) }));
  return { agents, models: models.filter((model) => model.available !== false) };
}
