import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import type { GatewayLink } from '../gateway/link.ts';
import { type Offer, readOffer } from '../gateway/models.ts';
import { changesModels } from '../gateway/notices.ts';
import { type Log, reasonOf } from '../log.ts';
import { DEFAULT_MODEL, DEFAULT_MODEL_ID, PIPE_ID } from '../openwebui/names.ts';
import type { LiveValves, Valves } from '../settings/valves.ts';
import type { Database } from '../store/database.ts';
import { type Fact, fact } from '../store/facts.ts';

export type CatalogModel = {
  /** As Open WebUI knows it. */
  id: string;
  name: string;
  agentId: string;
  /** The Gateway's `provider/id`, or null for the agent's own model. */
  model: string | null;
  thinkingLevels: string[];
  contextWindow?: number;
};

const AGENT_PREFIX = `${PIPE_ID}.agent:`;

export const isAgentEntry = (modelId: string): boolean => modelId.startsWith(AGENT_PREFIX);

function modelsOf({ models, agents }: Offer, valves: Valves): CatalogModel[] {
  const keyOf = (model: Offer['models'][number]): string => `${model.provider}/${model.id}`;
  const entry = (id: string, name: string, agentId: string, model: string | null): CatalogModel => {
    const agent = agents.find((known) => known.id === agentId);
    const behind = models.find((known) => keyOf(known) === (model ?? agent?.model?.primary));
    const thinkingLevels = behind?.thinkingLevels ?? agent?.thinkingLevels ?? [];
    return { id, name, agentId, model, thinkingLevels, contextWindow: behind?.contextWindow };
  };
  const { AGENT_ID, GUEST_AGENT_ID, TITLE_GEN_AGENT_ID, DEFAULT_MODEL: defaultModel, MAX_MODELS } = valves;
  return [
    entry(DEFAULT_MODEL_ID, DEFAULT_MODEL.name, AGENT_ID, defaultModel || null),
    ...models
      .filter((model) => !/\s/.test(keyOf(model)))
      .slice(0, MAX_MODELS)
      .map((model) =>
        entry(
          `${PIPE_ID}.${keyOf(model)}`,
          `${model.name ?? model.id} (${model.provider}) · OpenClaw`,
          AGENT_ID,
          keyOf(model),
        ),
      ),
    ...agents
      .filter((agent) => ![AGENT_ID, GUEST_AGENT_ID, TITLE_GEN_AGENT_ID].includes(agent.id))
      .map((agent) => entry(AGENT_PREFIX + agent.id, `${agent.name ?? agent.id} (agent) · OpenClaw`, agent.id, null)),
  ];
}

/** Our entries in the model picker. While the Gateway is down they are the last known ones. */
export class Catalog extends EventEmitter<{ change: [] }> {
  models: CatalogModel[] = [];
  readonly #link: GatewayLink;
  readonly #valves: LiveValves;
  readonly #offer: Fact<Offer>;
  readonly #log: Log;

  constructor(link: GatewayLink, valves: LiveValves, database: Database, log: Log) {
    super();
    this.setMaxListeners(0);
    this.#link = link;
    this.#valves = valves;
    this.#offer = fact(database, 'gateway-offer');
    this.#log = log;
    this.#derive();
    link.on('state', () => void this.refresh());
    link.on('frame', (event) => changesModels(event) && void this.refresh());
    valves.on('change', () => this.#derive());
  }

  hasAgent(agentId: string): boolean {
    return this.#offer.get()?.agents.some((agent) => agent.id === agentId) === true;
  }

  /** A model that has left the list is still tried, so that the Gateway can say what is wrong with it. */
  resolve(id: string): CatalogModel {
    const listed = this.models.find((model) => model.id === id);
    if (listed) return listed;
    const unlisted = { id, name: id, thinkingLevels: [] };
    if (isAgentEntry(id)) return { ...unlisted, agentId: id.slice(AGENT_PREFIX.length), model: null };
    return { ...unlisted, agentId: this.#valves.current.AGENT_ID, model: id.slice(PIPE_ID.length + 1) };
  }

  async refresh(): Promise<void> {
    if (!this.#link.state.up) return;
    try {
      this.#offer.set(await readOffer(this.#link, this.#valves.current.AGENT_ID));
      this.#derive();
    } catch (error) {
      this.#log.warn(`Could not read the Gateway's models: ${reasonOf(error)}`);
    }
  }

  #derive(): void {
    const models = modelsOf(this.#offer.get() ?? { models: [], agents: [] }, this.#valves.current);
    if (isDeepStrictEqual(models, this.models)) return;
    this.models = models;
    this.emit('change');
  }
}
