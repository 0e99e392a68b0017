import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { root } from '../../bin/launcher/paths.js';
import { test as base, poll } from '../support/index.ts';

type Env = Record<string, string | undefined>;
/** `program` is another build to run on this Node, and `command` takes the place of both. */
type RunOptions = { args?: string[]; terminal?: boolean; program?: string; command?: string[] };

const BUILT = join(root, 'dist/server/cli.js');

const IN_A_TERMINAL = [
  'python3',
  '-c',
  'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))',
  ...['sh', '-c', 'stty cols 200 rows 50; exec "$@"', 'sh'],
];

/** One run of the built `claw-webui`. */
export class Command {
  readonly exitCode: Promise<number | null>;
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #inTerminal: boolean;
  #printed = '';
  #answeredUpTo = 0;

  constructor(env: Env, options: RunOptions) {
    const { args = [], terminal = false, program = BUILT, command = [process.execPath, program] } = options;
    const [file = '', ...rest] = [...(terminal ? IN_A_TERMINAL : []), ...command, ...args];
    this.#inTerminal = terminal;
    this.#child = spawn(file, rest, { env: { PATH: process.env.PATH, TERM: 'xterm', ...env } });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.#printed += text;
      });
    }
    this.exitCode = once(this.#child, 'close').then(([code]) => code);
  }

  get output(): string {
    return stripVTControlCharacters(this.#printed);
  }

  async shows(text: string | RegExp): Promise<void> {
    await poll(() => this.output, { timeout: 60_000 }).toMatch(text);
  }

  async answer(question: string, typed: string): Promise<void> {
    await poll(() => this.output.slice(this.#answeredUpTo)).toContain(question);
    this.#answeredUpTo = this.output.length;
    this.#child.stdin.write(`${typed}\r`);
  }

  /** Ctrl-C in a terminal, and otherwise SIGTERM. */
  stop(): Promise<number | null> {
    if (this.#inTerminal) this.#child.stdin.write('\x03');
    else this.#child.kill();
    return this.exitCode;
  }

  async end(): Promise<void> {
    this.#child.kill('SIGKILL');
    await this.exitCode;
  }
}

type Claw = {
  /** The HOME of every run: empty at first. */
  home: string;
  run(env: Env, options?: RunOptions): Command;
  /** Runs it to its end. */
  finish(env: Env, ...args: string[]): Promise<{ exitCode: number | null; output: string }>;
};

export const test = base.extend<{ claw: Claw }>({
  // Ends its commands before the clean-up of `owui`, which starts the stack's server on the same port and store.
  claw: async ({ stack, owui: _owui }, use) => {
    const home = mkdtempSync(join(stack.dir, 'home-'));
    const commands: Command[] = [];
    function run(env: Env, options: RunOptions = {}): Command {
      const command = new Command({ HOME: home, ...env }, options);
      commands.push(command);
      return command;
    }
    async function finish(env: Env, ...args: string[]) {
      const command = run(env, { args });
      return { exitCode: await command.exitCode, output: command.output };
    }
    await use({ home, run, finish });
    await Promise.all(commands.map((command) => command.end()));
    rmSync(home, { recursive: true });
  },
});

export const READY = /^Ready/m;
