import { EventEmitter } from 'node:events';
import { createServer } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { listen, loopback } from '../../stack/ports.ts';
import { type Fields, type Frame, recordedRun } from './recorded-run.ts';

export type ReplayedRun = { say(delta: string): void; call(result: string): void; end(): void };
type Params = { sessionKey: string; key: string; message: string; idempotencyKey: string };

/** The Gateway's `chat` frames repeat no more of the text than this. Its `agent` frames repeat all of it. */
const MOST_CHAT_CHARACTERS = 500_000;

const ANSWERS: Record<string, object> = {
  connect: {
    type: 'hello-ok',
    protocol: 4,
    server: { version: '2026.9.6', bootId: 'replay' },
    features: { methods: ['commands.list'] },
    auth: { scopes: ['operator.read', 'operator.write', 'operator.admin'] },
    policy: { maxPayload: 25 * 2 ** 20, tickIntervalMs: 30_000 },
  },
  'agents.list': { agents: [{ id: 'main' }] },
  'chat.history': { messages: [] },
  'chat.send': { status: 'started' },
  'commands.list': { commands: [] },
  'models.list': { models: [] },
  'sessions.describe': { session: recordedRun.idleSession },
  'sessions.list': { sessions: [] },
  'sessions.subscribe': { subscribed: true },
  'usage.status': { providers: [] },
};

/** Answers one client at once, and plays the recorded run for each message. It emits the run under that message. */
export class ReplayedGateway extends EventEmitter<Record<string, [ReplayedRun]>> {
  url = '';
  readonly #server = createServer();
  #socket: WebSocket | undefined;
  #seq = 0;

  async start(): Promise<this> {
    this.setMaxListeners(0);
    new WebSocketServer({ server: this.#server }).on('connection', (socket) => {
      this.#socket = socket.on('message', (data) => this.#answer(JSON.parse(String(data)))).on('error', () => {});
      this.#event('connect.challenge', { nonce: 'replay', ts: Date.now() });
    });
    this.url = `ws://${loopback}:${await listen(this.#server)}`;
    return this;
  }

  /** The real one ticks twice a minute, and the server tidies up on that. */
  tick(): void {
    this.#event('tick', { ts: Date.now() });
  }

  close(): void {
    this.#socket?.terminate();
    this.#server.close();
  }

  #event(event: string, payload: object): void {
    this.#socket?.send(JSON.stringify({ type: 'event', event, payload }));
  }

  #answer({ id, method, params }: { id: string; method: string; params: Params }): void {
    const payload = ANSWERS[method];
    if (!payload) throw new Error(`The replayed Gateway has no answer to ${method}`);
    this.#socket?.send(JSON.stringify({ type: 'res', id, ok: true, payload }));
    if (method === 'chat.send') this.emit(params.message, this.#begin(params));
  }

  #begin({ sessionKey, idempotencyKey: runId }: Params): ReplayedRun {
    const fields: Fields = { sessionKey, runId, text: '', delta: '', chatText: '', callId: 'call-0' };
    const play = (frames: Frame[]): void => {
      for (const frame of frames) this.#socket?.send(`${frame(fields)},"seq":${++this.#seq}}`);
    };
    let [said, calls] = ['', 0];
    play(recordedRun.opening);
    return {
      say(delta) {
        said += delta;
        fields.delta = escaped(delta);
        fields.text += fields.delta;
        fields.chatText = said.length > MOST_CHAT_CHARACTERS ? escaped(said.slice(-MOST_CHAT_CHARACTERS)) : fields.text;
        play(recordedRun.delta);
      },
      call(result) {
        Object.assign(fields, { callId: `call-${++calls}`, delta: escaped(result) });
        play(recordedRun.call);
      },
      end: () => play(recordedRun.closing),
    };
  }
}

const escaped = (text: string): string => JSON.stringify(text).slice(1, -1);
