import { randomBytes } from 'node:crypto';
import { type ReceivedRequest, type Script, type Step, triggerOf } from '../stack/model/script.ts';
import { poll } from './poll.ts';
import type { Command } from './stack.ts';

export type ScriptOptions = Pick<Script, 'only' | 'sequential'> & { trigger?: string | RegExp };

export type ScriptHandle = {
  marker: string;
  /** The text, with the marker that makes the model play this script. */
  prompt(text?: string): string;
  reached(gate: string): Promise<void>;
  release(gate: string): Promise<void>;
  requests(): Promise<ReceivedRequest[]>;
  /** Waits until the script has had one request, on which the Gateway has hung up. */
  expectAborted(): Promise<void>;
};

/** The scripted model. Scripts and recorded requests last for one test. */
export class ModelHandle {
  readonly #command: Command;

  constructor(command: Command) {
    this.#command = command;
  }

  /** Takes one list of steps for each call of the model. */
  async script(calls: Step[][], { trigger, ...options }: ScriptOptions = {}): Promise<ScriptHandle> {
    const id = `script${randomBytes(4).toString('hex')}`;
    // A request for a title or a summary quotes the chat, marker included, and must not play its script.
    const selection = trigger ? { trigger: triggerOf(trigger) } : { only: 'turns' as const };
    await this.#command('addScript', { id, calls, ...selection, ...options });
    const requests = () => this.#command('requests', { script: id });
    return {
      marker: id,
      prompt: (text = 'Hello') => `${text} ${id}`,
      reached: (gate) => this.#command('reached', id, gate),
      release: (gate) => this.#command('release', id, gate),
      requests,
      expectAborted: () => poll(async () => (await requests()).map(({ aborted }) => aborted)).toEqual([true]),
    };
  }

  requests(filter: { containing?: string } = {}): Promise<ReceivedRequest[]> {
    return this.#command('requests', filter);
  }
}
