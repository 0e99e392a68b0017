import { EventEmitter } from 'node:events';
import { GatewayClient, GatewayClientRequestError, type GatewayClientRequestOptions } from '@openclaw/gateway-client';
import type { z } from 'zod';
import { version } from '../../package.json' with { type: 'json' };
import { MEGABYTE } from '../limits.ts';
import { type DeviceIdentity, deviceSigning } from './device.ts';
import { down, faultOfConnectError, type LinkFault, lacksScopes } from './link-fault.ts';

/** A `writeOnly` link starts runs that are not an owner's, and hears nothing of them. */
export type LinkOptions = { url: string; token: string; device: DeviceIdentity; writeOnly?: boolean };

export type GatewayFacts = {
  version: string;
  bootId: string | undefined;
  methods: ReadonlySet<string>;
  maxFrameBytes: number;
  maxAttachmentBytes: number;
  maxImageBytes: number;
};

export type LinkState = { up: true; facts: GatewayFacts } | { up: false; fault: LinkFault };

type LinkEvents = {
  /** Also sent once for the outcome of the first attempt. */
  state: [LinkState];
  frame: [event: string, payload: unknown];
  /** Frames were lost, although the socket stayed open. */
  gap: [];
};

type Hello = Parameters<NonNullable<ConstructorParameters<typeof GatewayClient>[0]['onHelloOk']>>[0];

const SCOPES = ['operator.read', 'operator.write', 'operator.admin'];
/** The client's own back-off grows to 30 s and stops for good on a refusal, so each attempt gets a new client. */
const RETRY_MS: Record<LinkFault['kind'], number> = {
  down: 1000,
  pairing: 2000,
  scopes: 5000,
  protocol: 5000,
  refused: 5000,
  // The Gateway locks out an address after ten wrong tokens in a minute.
  token: 15_000,
};
const FRAME_OVERHEAD_BYTES = 1024;
/** A run has the scopes of the connection that started it, and `ask_user` needs the second. */
const WRITE_ONLY = { scopes: ['operator.write', 'operator.questions'], caps: ['session-scoped-events'] };

/** The Gateway answered a request with no. Any other failure means that it may never have heard it. */
export const isRefusal = (error: unknown): error is GatewayClientRequestError =>
  error instanceof GatewayClientRequestError;

/** A connection to the Gateway. It subscribes to all sessions, and reconnects until it is stopped. */
export class GatewayLink extends EventEmitter<LinkEvents> {
  readonly #options: LinkOptions;
  #client: GatewayClient | undefined;
  #retry: NodeJS.Timeout | undefined;
  #state: LinkState | undefined;

  constructor(options: LinkOptions) {
    super();
    this.setMaxListeners(0);
    this.#options = options;
  }

  get state(): LinkState {
    return this.#state ?? { up: false, fault: down(this.#options.url) };
  }

  /** Like `state`, but undefined until the first attempt has ended. */
  get outcome(): LinkState | undefined {
    return this.#state;
  }

  /** Changes with every start of the Gateway. */
  get bootId(): string | undefined {
    return this.#state?.up ? this.#state.facts.bootId : undefined;
  }

  offers(method: string): boolean {
    return this.#state?.up === true && this.#state.facts.methods.has(method);
  }

  start(): void {
    const { url, token, device } = this.#options;
    const client: GatewayClient = new GatewayClient({
      url,
      token,
      deviceIdentity: device,
      hostDeps: deviceSigning,
      clientDisplayName: 'Claw for Open WebUI',
      clientVersion: version,
      scopes: SCOPES,
      caps: ['tool-events', 'exec-approvals', 'plugin-approvals'],
      minProtocol: 4,
      maxProtocol: 4,
      ...(this.#options.writeOnly && { ...WRITE_ONLY, clientDisplayName: 'Claw for Open WebUI (guests)' }),
      onHelloOk: (hello) => void this.#greet(client, hello),
      onConnectError: (error) => this.#lose(client, faultOfConnectError(error, url)),
      onClose: () => this.#lose(client, down(url)),
      onEvent: ({ event, payload }) => this.emit('frame', event, payload),
      onGap: () => this.emit('gap'),
    });
    this.#client = client;
    client.start();
  }

  stop(): void {
    clearTimeout(this.#retry);
    const client = this.#client;
    this.#client = undefined;
    client?.stop();
  }

  async request<Result>(
    method: string,
    params: object,
    schema: z.ZodType<Result>,
    options?: GatewayClientRequestOptions,
  ): Promise<Result> {
    const { state } = this;
    if (!state.up || !this.#client) throw new Error(state.up ? 'The Gateway link was stopped' : state.fault.remedy);
    // An oversized frame would close the socket that every chat shares.
    const bytes = Buffer.byteLength(JSON.stringify(params));
    if (bytes + FRAME_OVERHEAD_BYTES > state.facts.maxFrameBytes) {
      const megabytes = Math.floor(state.facts.maxFrameBytes / MEGABYTE);
      throw new GatewayClientRequestError({
        code: 'INVALID_REQUEST',
        message: `The message is over the Gateway's limit of ${megabytes} MB. Send less at once.`,
      });
    }
    return schema.parse(await this.#client.request(method, params, options));
  }

  /** Reads from the Gateway's HTTP side, which shares the socket's port and token. */
  fetch(path: string, signal: AbortSignal): Promise<Response> {
    const origin = new URL(this.#options.url.replace(/^ws/, 'http')).origin;
    const url = new URL(path, origin);
    if (url.origin !== origin) throw new Error('Not an address on the Gateway');
    return fetch(url, { headers: { Authorization: `Bearer ${this.#options.token}` }, redirect: 'error', signal });
  }

  async #greet(client: GatewayClient, hello: Hello): Promise<void> {
    // A connection that the Gateway does not trust is greeted all the same, with no scopes.
    const granted = hello.auth?.scopes ?? [];
    const { writeOnly } = this.#options;
    const missing = (writeOnly ? WRITE_ONLY.scopes : SCOPES).filter((scope) => !granted.includes(scope));
    if (!granted.includes(writeOnly ? 'operator.write' : 'operator.admin'))
      return this.#lose(client, lacksScopes(missing));
    try {
      if (!writeOnly) await client.request('sessions.subscribe', {});
    } catch {
      return this.#lose(client, down(this.#options.url));
    }
    if (client !== this.#client) return;
    const { server, features, policy } = hello;
    this.#publish({
      up: true,
      facts: {
        version: server.version,
        bootId: server.bootId,
        methods: new Set(features.methods),
        maxFrameBytes: policy.maxPayload,
        maxAttachmentBytes: policy.attachments?.maxBytes ?? policy.maxPayload / 2,
        maxImageBytes: policy.attachments?.maxImageBytes ?? policy.maxPayload / 5,
      },
    });
  }

  #lose(client: GatewayClient, fault: LinkFault): void {
    if (client !== this.#client) return;
    const before = this.#state;
    this.stop();
    this.#retry = setTimeout(() => this.start(), before?.up ? 0 : RETRY_MS[fault.kind]);
    if (!before || before.up || before.fault.remedy !== fault.remedy) this.#publish({ up: false, fault });
  }

  #publish(state: LinkState): void {
    this.#state = state;
    this.emit('state', state);
  }
}
