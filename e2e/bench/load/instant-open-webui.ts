import { createHash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import type { HostHello } from '../../../server/openwebui/host.ts';
import { listen, loopback } from '../../stack/ports.ts';

type Input = { id: string; content: string; chat_ids: string[]; message_id: string };

export const OWNER = { id: 'owner', name: 'Owner', email: 'owner@example.com', role: 'admin' };

/** Answers what a start and a plain turn ask of Open WebUI. It emits a message's id when that gets its last write. */
export class InstantOpenWebui extends EventEmitter {
  url = '';
  /** It comes with the functions that the server installs. */
  secret = '';
  readonly #hello: HostHello = {
    fingerprint: '',
    started_with: null,
    workers: 1,
    missing: [],
    functions: {},
    valves: {},
  };

  readonly #answers: Record<string, (input: Input) => unknown> = {
    '/api/config': () => ({ version: '0.12.4', features: { auth: true } }),
    '/api/v1/functions/list': () => [],
    '/api/v1/functions/create': ({ id, content }) => {
      const fingerprint = /^claw_webui: (\w+)/m.exec(content)?.[1] ?? '';
      const digest = createHash('sha256').update(content).digest('hex');
      this.#hello.fingerprint = fingerprint;
      this.#hello.functions[id] = { active: true, digest, manifest: { claw_webui: fingerprint } };
      this.secret = /^SECRET = .(\w+)/m.exec(content)?.[1] ?? '';
      return { id, name: '', is_active: true, meta: {} };
    },
    '/claw/host/hello': () => this.#hello,

    '/claw/host/owners': ({ chat_ids }) => Object.fromEntries(chat_ids.map((id) => [id, OWNER.id])),
    '/claw/host/settle': () => ({ done: true, cut: false }),
    '/claw/host/annotate': ({ message_id }) => this.emit(message_id),
  };

  readonly #server = createServer(async (request, response) => {
    const input = await json(request).catch(() => ({}));
    response.end(JSON.stringify(this.#answers[request.url ?? '']?.(input as Input) ?? null));
  });

  async start(): Promise<this> {
    this.setMaxListeners(0);
    this.url = `http://${loopback}:${await listen(this.#server)}`;
    return this;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }
}
