import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';

export type Env = Record<string, string>;
export type StopSignal = 'SIGTERM' | 'SIGKILL';
export type StartOptions = { env?: Env; wait?: boolean };

export type ServiceSpec = {
  name: string;
  /** The service's HOME and working folder. */
  home: string;
  command(): [program: string, ...args: string[]];
  env: Env;
  isReady(output: string): boolean | Promise<boolean>;
};

/** All that it takes to start the same program on the same data. */
export type Launch = Pick<ServiceSpec, 'home' | 'env'> & { command: ReturnType<ServiceSpec['command']> };

const startTimeoutMs = 180_000;

/** One process of the stack. It inherits no setting of the user's, so it cannot find their own data. */
export class Service {
  readonly log: string;
  readonly #spec: ServiceSpec;
  #child?: ChildProcess;
  #logStart = 0;
  #hasExtraEnv = false;

  constructor(spec: ServiceSpec) {
    this.#spec = spec;
    this.log = `${spec.home}.log`;
    mkdirSync(join(spec.home, 'tmp'), { recursive: true });
    appendFileSync(this.log, '');
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  get launch(): Launch {
    const { home, env, command } = this.#spec;
    return { home, env, command: command() };
  }

  async start({ env, wait = true }: StartOptions = {}): Promise<void> {
    const { name, home } = this.#spec;
    if (this.#child) throw new Error(`${name} is already running. Stop it first.`);
    const [program, ...args] = this.#spec.command();
    const PATH = `${dirname(process.execPath)}${delimiter}${process.env.PATH}`;
    this.#logStart = statSync(this.log).size;
    this.#hasExtraEnv = env !== undefined;
    const log = openSync(this.log, 'a');
    const child = spawn(program, args, {
      cwd: home,
      env: { PATH, HOME: home, TMPDIR: join(home, 'tmp'), LANG: 'C.UTF-8', NO_COLOR: '1', ...this.#spec.env, ...env },
      stdio: ['ignore', log, log],
      // A process group of its own, so that its helpers can be ended with it.
      detached: true,
    });
    closeSync(log);
    if (child.pid) this.#child = child;
    child.on('exit', () => {
      this.kill();
      this.#child = undefined;
    });
    await once(child, 'spawn');
    if (wait) await this.ready();
  }

  async ready(): Promise<void> {
    const deadline = Date.now() + startTimeoutMs;
    while (this.#child && Date.now() < deadline) {
      if (await this.#spec.isReady(this.output())) return;
      await delay(50);
    }
    const fault = this.#child ? `was not ready after ${startTimeoutMs / 1000} s` : 'is not running';
    throw new Error(`${this.#spec.name} ${fault}. Its last output:\n${this.output().slice(-4000)}`);
  }

  /** What it has printed since its last start. */
  output(): string {
    return readFileSync(this.log).subarray(this.#logStart).toString();
  }

  async stop(signal: StopSignal = 'SIGTERM'): Promise<void> {
    if (!this.#child) return;
    const exited = once(this.#child, 'exit');
    this.#child.kill(signal);
    await exited;
  }

  /** The Gateway waits for its runs on SIGTERM, which a clean-up cannot afford. */
  async stopSoon(): Promise<void> {
    const impatience = setTimeout(() => this.kill(), 3000);
    await this.stop();
    clearTimeout(impatience);
  }

  /** Leaves it running with its usual settings. */
  async restore(): Promise<void> {
    if (this.#hasExtraEnv) await this.stopSoon();
    await (this.#child ? this.ready() : this.start());
  }

  kill(): void {
    try {
      if (this.pid) process.kill(-this.pid, 'SIGKILL');
    } catch {
      // The group is already empty.
    }
  }
}

export function answersOk(url: string): Promise<boolean> {
  return fetch(url, { signal: AbortSignal.timeout(5000) }).then(
    (response) => response.ok,
    () => false,
  );
}
