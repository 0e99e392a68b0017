import { EventEmitter } from 'node:events';
import { z } from 'zod';
import {
  HOST_FUNCTION_ID,
  MISSING_HEADER,
  ORIGINAL_PIPE_ID,
  PIPE_ID,
  SECRET_HEADER,
  type User,
  userSchema,
} from './names.ts';
import { storableJson } from './storable-json.ts';

/**
 * - `down`: Open WebUI did not answer. Worth waiting for.
 * - `failed`: the operation raised an error, which a locked database can cause as well as a bug.
 * - `absent`: it answers, but the host function is missing, off, out of date or has another secret.
 * - `chat-gone`, `message-gone`: deleted.
 */
export type HostFault = 'down' | 'failed' | 'absent' | 'chat-gone' | 'message-gone';

export class HostError extends Error {
  override readonly name = 'HostError';
  readonly fault: HostFault;
  /** Of the answer, if there was one. */
  readonly status: number | undefined;

  constructor(fault: HostFault, message: string, options?: ErrorOptions & { status?: number }) {
    super(message, options);
    this.fault = fault;
    this.status = options?.status;
  }
}

export const hasFault = (error: unknown, ...faults: HostFault[]): boolean =>
  error instanceof HostError && faults.includes(error.fault);

const helloSchema = z.object({
  /** Of the code that the answering worker runs, and of the code that it had when it started. */
  fingerprint: z.string(),
  started_with: z.string().nullable(),
  workers: z.number(),
  missing: z.array(z.string()),
  functions: z.record(
    z.string(),
    z.object({ active: z.boolean(), digest: z.string(), manifest: z.record(z.string(), z.unknown()) }),
  ),
  valves: z.record(z.string(), z.unknown()),
});

export type HostHello = z.infer<typeof helloSchema>;

type HostEvents = {
  /** What a call has shown of the function: the internals that it lacks, or that it is not there itself. */
  heard: [missing: string[] | 'absent'];
};

const TIMEOUT_MS = 60_000;

/** Calls the operations of the host function (`functions/host.py`). */
export class Host extends EventEmitter<HostEvents> {
  readonly baseUrl: string;
  readonly #secret: string;

  constructor(baseUrl: string, secret: string) {
    super();
    this.setMaxListeners(0);
    this.baseUrl = baseUrl;
    this.#secret = secret;
  }

  async fetch(operation: string, input: object, signal = AbortSignal.timeout(TIMEOUT_MS)): Promise<Response> {
    const response = await fetch(`${this.baseUrl}/claw/host/${operation}`, {
      method: 'POST',
      headers: { [SECRET_HEADER]: this.#secret, 'Content-Type': 'application/json' },
      body: storableJson(input),
      redirect: 'error',
      signal,
    }).catch((cause: unknown) => {
      throw new HostError('down', `Open WebUI did not answer at ${this.baseUrl}`, { cause });
    });
    const missing = response.headers.get(MISSING_HEADER)?.split(',');
    if (response.ok || missing) this.emit('heard', missing ?? []);
    if (response.ok) return response;
    const detail = (await response.text().catch(() => '')).slice(0, 200);
    const { status } = response;
    const fault = faultOf(status, detail);
    if (fault === 'absent' && !missing) this.emit('heard', 'absent');
    throw new HostError(fault, `${operation} answered ${status}: ${detail}`, { status });
  }

  async call<Result>(
    operation: string,
    input: object,
    schema: z.ZodType<Result>,
    signal?: AbortSignal,
  ): Promise<Result> {
    const response = await this.fetch(operation, input, signal);
    // Open WebUI can die in the middle of an answer, and a proxy can answer in its place.
    const answer: unknown = await response.json().catch((cause: unknown) => {
      throw new HostError('down', `Open WebUI's answer to ${operation} was cut short`, { cause });
    });
    return schema.parse(answer);
  }

  hello(): Promise<HostHello> {
    const input = { function_ids: [PIPE_ID, HOST_FUNCTION_ID, ORIGINAL_PIPE_ID] };
    return this.call('hello', input, helloSchema, AbortSignal.timeout(5000));
  }

  /** Why Open WebUI cannot reach this server, or null when it can. */
  callBack(): Promise<string | null> {
    return this.call('call_back', {}, z.string().nullable());
  }

  async user(id: string): Promise<User | undefined> {
    return (await this.call('describe_user', { user_id: id }, userSchema.nullable())) ?? undefined;
  }

  /** Whether Open WebUI would take a message from this user, in this chat and to this model. */
  mayWrite(userId: string, chatId: string, modelId: string): Promise<boolean> {
    return this.call('may_write', { user_id: userId, chat_id: chatId, model_id: modelId }, z.boolean());
  }

  /** The owner of each of these chats that still exists. */
  owners(chatIds: string[]): Promise<Record<string, string>> {
    return this.call('owners', { chat_ids: chatIds }, z.record(z.string(), z.string()));
  }

  /** Those of the users that exist. */
  knownUsers(userIds: string[]): Promise<string[]> {
    return this.call('known_users', { user_ids: userIds }, z.array(z.string()));
  }

  /** Those of the temporary chats whose tab is still connected. */
  openTemporaryChats(chatIds: string[]): Promise<string[]> {
    return this.call('open_temporary_chats', { chat_ids: chatIds }, z.array(z.string()));
  }
}

function faultOf(status: number, detail: string): HostFault {
  if (status === 410) return detail.includes('message') ? 'message-gone' : 'chat-gone';
  if ([401, 404, 405, 501].includes(status)) return 'absent';
  return status > 501 ? 'down' : 'failed';
}
