import { z } from 'zod';
import type { FunctionSource } from './function-source.ts';
import { HostError } from './host.ts';
import { EVERYONE_READS } from './names.ts';

/** Open WebUI understood a request and said no. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}

const TIMEOUT_MS = 30_000;

const aboutSchema = z.object({ version: z.string(), features: z.object({ auth: z.boolean() }) });
const functionSchema = z.object({
  id: z.string(),
  name: z.string(),
  is_active: z.boolean(),
  meta: z.object({ manifest: z.record(z.string(), z.unknown()).nullish() }),
});
const modelRowSchema = z.object({ id: z.string(), base_model_id: z.string().nullish() });
const promptSchema = z.object({ id: z.string(), meta: z.record(z.string(), z.unknown()).nullish() });
const detailSchema = z.object({ detail: z.string() });

export type About = z.infer<typeof aboutSchema>;
export type StoredFunction = z.infer<typeof functionSchema>;
export type Prompt = z.infer<typeof promptSchema>;

/** Open WebUI's own HTTP API. Throws a `Refusal`, or a `HostError` when trying again may help. */
export class AdminApi {
  readonly baseUrl: string;
  readonly #token: string | undefined;

  constructor(baseUrl: string, token?: string) {
    this.baseUrl = baseUrl;
    this.#token = token;
  }

  /** Needs no token. */
  about(): Promise<About> {
    return this.#call('GET', '/config', aboutSchema).catch((error: unknown) => {
      throw error instanceof Refusal ? this.#notOpenWebui() : error;
    });
  }

  /** The login token, or undefined when the account has a further step, such as a second factor. */
  async signIn(email: string, password: string): Promise<string | undefined> {
    const schema = z.object({ token: z.string().optional() });
    return (await this.#call('POST', '/v1/auths/signin', schema, { email, password })).token;
  }

  /** Refused for anyone but an admin. */
  functions(): Promise<StoredFunction[]> {
    return this.#call('GET', '/v1/functions/list', z.array(functionSchema));
  }

  saveFunction({ description, ...source }: FunctionSource, exists: boolean): Promise<StoredFunction> {
    const path = exists ? `/v1/functions/id/${source.id}/update` : '/v1/functions/create';
    return this.#call('POST', path, functionSchema, { ...source, meta: { description } });
  }

  async switchFunction({ id, is_active }: StoredFunction, on: boolean): Promise<void> {
    if (is_active !== on) await this.#call('POST', `/v1/functions/id/${id}/toggle`, functionSchema);
  }

  async deleteFunction(id: string): Promise<void> {
    await this.#call('DELETE', `/v1/functions/id/${id}/delete`, z.literal(true));
  }

  modelRows(): Promise<z.infer<typeof modelRowSchema>[]> {
    return this.#call('GET', '/v1/models/all', z.array(modelRowSchema));
  }

  /** Keeps the access that the model has, and adds everyone's. */
  async openModelToAll(id: string): Promise<void> {
    const schema = z.object({ access_grants: z.array(z.looseObject({})) });
    const row = await this.#call('GET', `/v1/models/model?${new URLSearchParams({ id })}`, schema);
    const access_grants = [...row.access_grants, EVERYONE_READS];
    await this.#call('POST', '/v1/models/model/access/update', schema, { id, access_grants });
  }

  async deleteModelRow(id: string): Promise<void> {
    await this.#call('POST', '/v1/models/model/delete', z.literal(true), { id });
  }

  /** The paged list, because the plain one leaves out prompts that are switched off. */
  async promptsTagged(tag: string): Promise<Prompt[]> {
    const prompts: Prompt[] = [];
    for (let page = 1; ; page++) {
      const path = `/v1/prompts/list?tag=${tag}&page=${page}`;
      const { items } = await this.#call('GET', path, z.object({ items: z.array(promptSchema) }));
      if (items.length === 0) return prompts;
      prompts.push(...items);
    }
  }

  async deletePrompt(id: string): Promise<void> {
    await this.#call('DELETE', `/v1/prompts/id/${id}/delete`, z.literal(true));
  }

  async #call<Result>(method: string, path: string, schema: z.ZodType<Result>, body?: object): Promise<Result> {
    const down = `Open WebUI is not answering at ${this.baseUrl}. Start it, or correct OWUI_BASE_URL.`;
    const response = await fetch(`${this.baseUrl}/api${path}`, {
      method,
      headers: { 'Content-Type': 'application/json', ...(this.#token && { Authorization: `Bearer ${this.#token}` }) },
      body: body && JSON.stringify(body),
      // A password must go to the address that was given, and no other.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch((cause: unknown) => {
      throw new HostError('down', down, { cause });
    });
    const answer: unknown = await response.json().catch(() => undefined);
    const target = URL.parse(response.headers.get('location') ?? '')?.origin;
    if (target && target !== this.baseUrl) {
      throw new HostError(
        'down',
        `${this.baseUrl} redirects to ${target}. Set OWUI_BASE_URL to an address at which Open WebUI itself answers.`,
      );
    }
    if (response.status > 500) throw new HostError('down', down);
    if (!response.ok) throw new Refusal(detailSchema.safeParse(answer).data?.detail ?? `HTTP ${response.status}`);
    const parsed = schema.safeParse(answer);
    if (!parsed.success) throw new Refusal(`Open WebUI gave an unexpected answer to ${method} /api${path}.`);
    return parsed.data;
  }

  #notOpenWebui(): HostError {
    return new HostError('down', `What answers at ${this.baseUrl} is not Open WebUI. Correct OWUI_BASE_URL.`);
  }
}
