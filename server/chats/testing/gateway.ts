import { EventEmitter } from 'node:events';
import { GatewayClientRequestError } from '@openclaw/gateway-client';
import type { z } from 'zod';
import { down } from '../../gateway/link-fault.ts';

type Run = { id: string; words: string[]; said: number; request: string };
type Session = {
  rows: object[];
  active?: Run;
  queued: Run[];
  status?: string;
  lastRunId?: string;
  lastRunError?: string;
  updatedAt: number;
};
type Params = {
  sessionKey: string;
  key: string;
  message: string;
  idempotencyKey: string;
  runId: string;
  entryId: string;
};

const DRAINING = 'GatewayDrainingError: Gateway is draining; new tasks are not accepted';
const refusal = (message: string) => new GatewayClientRequestError({ code: 'UNAVAILABLE', message });

export const answerTo = (request: string): string[] => [`${request}:`, 'one', 'two', 'three'];

/** A Gateway in memory, with the frames and rows of the real one. Its runs move one word for each `step`. */
export class ModelGateway {
  readonly sessions = new Map<string, Session>();
  /** Every request that began to run, in order, whether a user's or the agent's own. */
  readonly started: string[] = [];
  readonly aborted = new Set<string>();
  readonly sentWhileOursRan: string[] = [];
  link: ModelLink | undefined;
  #boot = 1;
  #keys = new Set<string>();
  #lostKeys = new Set<string>();
  #count = 0;
  /** The next answers to `chat.history` are internal errors. */
  failingReads = 0;
  stepsDuringRead = 0;
  /** The next message is accepted, and then fails because a shutdown has begun. */
  turnsAwayNext = false;

  get bootId(): string {
    return `boot-${this.#boot}`;
  }

  get busy(): boolean {
    return this.sessions.values().some((session) => session.active);
  }

  agentRun(key: string, request: string): void {
    const session = this.sessions.get(key);
    if (session && !session.active)
      this.#begin(key, this.#run(`cron-${++this.#count}`, request), { role: 'assistant' });
  }

  step(): void {
    for (const [key, session] of this.sessions) {
      const run = session.active;
      if (!run) continue;
      run.said += 1;
      const text = run.words.slice(0, run.said).join(' ');
      this.#emit('agent', key, { runId: run.id, stream: 'assistant', data: { text, itemId: run.id } });
      if (run.said === run.words.length) this.#end(key, run, text, 'final');
    }
  }

  /** Streaming text, queued messages and idempotency keys are lost. Each cut run is continued under a new id. */
  crash(): void {
    this.link?.disconnect();
    this.#boot += 1;
    this.#lostKeys = this.#lostKeys.union(this.#keys);
    this.#keys.clear();
    for (const [key, session] of this.sessions) {
      session.queued = [];
      if (!session.active) continue;
      const run = { ...session.active, id: `recovery-${++this.#count}`, said: 0 };
      this.#begin(key, run, { provenance: { sourceTool: 'main_session_restart_recovery' } }, run.id, false);
    }
  }

  answer(method: string, params: Params): unknown {
    const key = params.sessionKey ?? params.key;
    const session = this.sessions.get(key);
    switch (method) {
      case 'chat.send':
        return this.#send(params);
      case 'sessions.abort':
        if (session?.active?.id !== params.runId) return {};
        this.aborted.add(session.active.request);
        return this.#end(key, session.active, session.active.words.slice(0, session.active.said).join(' '), 'aborted');
      case 'chat.history': {
        if (this.failingReads > 0) {
          this.failingReads -= 1;
          throw refusal('database is locked');
        }
        // A run can end while its transcript is being read.
        const rows = [...(session?.rows ?? [])];
        for (; this.stepsDuringRead > 0; this.stepsDuringRead -= 1) this.step();
        const { active, queued = [] } = session ?? {};
        return {
          messages: rows,
          sessionInfo: session && { ...this.#row(key), activeLeafEntryId: JSON.stringify(rows.at(-1)) },
          pendingInputs: { items: queued.map(() => ({ state: 'queued' })) },
          inFlightRun: active && { runId: active.id, text: active.words.slice(0, active.said).join(' '), events: [] },
        };
      }

      case 'sessions.rewind':
        if (session?.active) throw refusal('Rewind is unavailable while the agent is working.');
        return session?.rows.splice(
          session.rows.findIndex((row) => JSON.stringify(row).includes(`"${params.entryId}"`)),
        );
      case 'sessions.list':
        return { sessions: [...this.sessions.keys()].map((each) => this.#row(each)) };
      case 'sessions.describe':
        return { session: this.#row(key) };
      case 'usage.status':
        return { providers: [] };
      default:
        throw new Error(`The model Gateway has no ${method}`);
    }
  }

  #run(id: string, request: string): Run {
    return { id, request, words: answerTo(request), said: 0 };
  }

  #send({ sessionKey: key, message, idempotencyKey: id }: Params): object {
    const session = this.sessions.get(key) ?? { rows: [], queued: [], updatedAt: Date.now() };
    this.sessions.set(key, session);
    if (this.#keys.has(id)) return { status: session.active ? 'in_flight' : 'ok' };
    if (this.#lostKeys.has(id)) throw refusal('Pending input ownership ended; submit a new turn to continue');
    this.#keys.add(id);
    if (this.turnsAwayNext && !session.active) {
      this.turnsAwayNext = false;
      this.#store(key, { role: 'user', content: message, idempotencyKey: `${id}:user` });
      Object.assign(session, { status: 'failed', lastRunId: id, lastRunError: DRAINING });
      this.#emit('chat', key, { runId: id, state: 'error', errorMessage: DRAINING });
      this.#emit('sessions.changed', key, { session: this.#row(key) });
      return { status: 'started' };
    }
    // A message can come after a recap of what the session missed.
    const run = this.#run(id, message.split('\n').at(-1) ?? '');
    if (session.active?.request.startsWith('user')) this.sentWhileOursRan.push(run.request);
    if (session.active) {
      session.queued.push(run);
      this.#emit('chat', key, { runId: id, state: 'final' });
    } else this.#begin(key, run, {});
    return { status: 'started' };
  }

  #begin(key: string, run: Run, prompt: object, promptKey = run.id, fresh = true): void {
    Object.assign(this.sessions.get(key) ?? {}, { active: run, status: 'running', lastRunId: undefined });
    if (fresh) this.started.push(run.request);
    this.#emit('agent', key, { runId: run.id, stream: 'lifecycle', data: { phase: 'start' } });
    this.#store(key, { role: 'user', content: run.request, idempotencyKey: `${promptKey}:user`, ...prompt });
    this.#emit('sessions.changed', key, { session: this.#row(key) });
  }

  #end(key: string, run: Run, text: string, state: 'final' | 'aborted'): object {
    const content = [{ type: 'text', text }];
    const session = Object.assign(this.sessions.get(key) as Session, {
      active: undefined,
      status: state === 'final' ? 'done' : 'killed',
      lastRunId: run.id,
    });
    const abort = state === 'aborted' ? { openclawAbort: {} } : {};
    if (text) this.#store(key, { role: 'assistant', content, stopReason: 'stop', ...abort }, run.id);
    this.#emit('chat', key, { runId: run.id, state, message: { content } });
    this.#emit('sessions.changed', key, { session: this.#row(key) });
    const next = session.queued.shift();
    if (next) this.#begin(key, { ...next, id: `followup-${++this.#count}` }, {}, next.id);
    return {};
  }

  #store(key: string, row: object, runId?: string): void {
    const session = this.sessions.get(key) as Session;
    const message = { ...row, timestamp: Date.now(), __openclaw: { id: `entry-${++this.#count}`, runId } };
    session.rows.push(message);
    session.updatedAt = Date.now();
    this.#emit('session.message', key, { message });
  }

  #row(key: string): object | undefined {
    const { active, status, lastRunId, lastRunError, updatedAt } = this.sessions.get(key) ?? {};
    return this.sessions.has(key)
      ? { key, sessionId: key, hasActiveRun: Boolean(active), status, lastRunId, lastRunError, updatedAt }
      : undefined;
  }

  #emit(event: string, sessionKey: string, payload: object): void {
    this.link?.receive((link) => link.emit('frame', event, { sessionKey, ...payload }));
  }
}

/** Stands in for `GatewayLink`. Each way takes a millisecond, and what is under way is lost with the connection. */
export class ModelLink extends EventEmitter {
  state: object = { up: false, fault: down('ws://model') };
  bootId: string | undefined;
  readonly #gateway: ModelGateway;
  #connection = new AbortController();

  constructor(gateway: ModelGateway) {
    super();
    this.#gateway = gateway;
  }

  offers = (): boolean => false;

  connect(): void {
    if (this.#gateway.link === this) return;
    this.#gateway.link = this;
    this.#connection = new AbortController();
    this.bootId = this.#gateway.bootId;
    this.state = { up: true, facts: {} };
    this.emit('state');
  }

  disconnect(): void {
    if (this.#gateway.link !== this) return;
    this.#gateway.link = undefined;
    this.bootId = undefined;
    this.state = { up: false, fault: down('ws://model') };
    this.#connection.abort();
    this.emit('state');
  }

  receive(deliver: (link: ModelLink) => void): void {
    const { signal } = this.#connection;
    setTimeout(() => signal.aborted || deliver(this), 1);
  }

  request<Result>(method: string, params: Params, schema: z.ZodType<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.#gateway.link !== this) return reject(new Error('Not connected'));
      this.#connection.signal.addEventListener('abort', () => reject(new Error('Connection closed')));
      this.receive(() => {
        try {
          const answer = structuredClone(this.#gateway.answer(method, params));
          this.receive(() => resolve(schema.parse(answer)));
        } catch (error) {
          this.receive(() => reject(error));
        }
      });
    });
  }
}
