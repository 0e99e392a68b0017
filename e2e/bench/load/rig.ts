import { type ChildProcess, fork } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { root } from '../../../bin/launcher/paths.js';
import { SECRET_HEADER } from '../../../server/openwebui/names.ts';
import { freePort, loopback } from '../../stack/ports.ts';
import { InstantOpenWebui, OWNER } from './instant-open-webui.ts';
import { ReplayedGateway, type ReplayedRun } from './replayed-gateway.ts';
import { Reply } from './reply.ts';

export type Usage = { cpuMs: number; residentMb: number; heapMb: number };

export const CLAW = join(root, 'dist/server/cli.js');
export const BARE_RELAY = join(import.meta.dirname, 'bare-relay.js');

/** A program as a process of its own, between a replayed Gateway and an Open WebUI that answers at once. */
export class Rig {
  readonly gateway = new ReplayedGateway();
  /** Its warnings and errors. */
  readonly complaints: string[] = [];
  readonly #owui = new InstantOpenWebui();
  readonly #stateDir = mkdtempSync(join(tmpdir(), 'claw-load-'));
  readonly #program: string;
  #child: ChildProcess | undefined;
  #port = 0;

  static async start(program: string): Promise<Rig> {
    const rig = new Rig(program);
    await Promise.all([rig.gateway.start(), rig.#owui.start()]);
    await rig.restart();
    return rig;
  }

  private constructor(program: string) {
    this.#program = program;
  }

  /** Keeps the store. Resolves to the milliseconds from the spawn to listening, and to being ready. */
  async restart(): Promise<{ listening: number; ready: number }> {
    await this.#stop();
    this.#port = await freePort();
    const env = {
      ...{ OWUI_BASE_URL: this.#owui.url, OWUI_API_KEY: 'replay', GATEWAY_URL: this.gateway.url },
      ...{ GATEWAY_TOKEN: 'replay', HOME: this.#stateDir, STATE_DIR: this.#stateDir, PORT: String(this.#port) },
    };
    const execArgv = ['--expose-gc', '--import', join(import.meta.dirname, 'probe.js')];
    const began = performance.now();
    const child = fork(this.#program, { env, execArgv, stdio: ['ignore', 'pipe', 'inherit', 'ipc'] });
    this.#child = child;
    return new Promise((resolve, reject) => {
      let listening = Number.NaN;
      child.on('exit', (code) => reject(new Error(`${this.#program} ended with code ${code}`)));
      createInterface(child.stdout as NodeJS.ReadableStream).on('line', (line) => {
        if (line.includes('Listening')) listening = performance.now() - began;
        if (line.startsWith('Ready')) resolve({ listening, ready: performance.now() - began });
        if (!/Warning:|Error:/.test(line)) return;
        this.complaints.push(line);
        reject(new Error(line));
      });
    });
  }

  /** `collect` runs the garbage collector first. */
  async usage(mode: 'read' | 'collect' = 'read'): Promise<Usage> {
    const child = this.#child as ChildProcess;
    child.send(mode);
    return (await once(child, 'message'))[0];
  }

  /** The first turn of a new chat, posted as the Pipe posts it. Resolves once its run has begun. */
  async turn(): Promise<Reply> {
    const id = randomUUID();
    const begun = once(this.gateway, id);
    const saved = this.#program === BARE_RELAY ? undefined : once(this.#owui, id);
    const headers = { [SECRET_HEADER]: this.#owui.secret, 'Content-Type': 'application/json' };
    const post = request({ host: loopback, port: this.#port, method: 'POST', path: '/turns', headers, agent: false });
    const turn = {
      ...{ task_id: id, chat_id: randomUUID(), message_id: id, model: 'openclaw.default', stream: true, user: OWNER },
      ...{ user_message: { id: randomUUID() }, newest: { role: 'user', content: id }, history: [], valves: {} },
    };
    const [response] = (await once(post.end(JSON.stringify(turn)), 'response')) as [IncomingMessage];
    const [run] = (await begun) as [ReplayedRun];
    return new Reply(run, response, saved);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#stop();
    this.gateway.close();
    this.#owui.close();
    rmSync(this.#stateDir, { recursive: true });
  }

  async #stop(): Promise<void> {
    if (this.#child?.kill()) await once(this.#child, 'exit');
  }
}
