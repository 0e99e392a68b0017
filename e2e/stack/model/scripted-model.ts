import { choose } from './choose.ts';
import {
  type CompletionRequest,
  type ReceivedRequest,
  type RequestFilter,
  type Script,
  type Step,
  textOf,
} from './script.ts';

export const defaultAnswer = 'This is a scripted answer.';
const keptRequests = 1000;

type Gate = { reached: PromiseWithResolvers<void>; released: PromiseWithResolvers<void> };

/** The scripts, their gates, and a record of what the model was asked. */
export class ScriptedModel {
  #scripts: Script[] = [];
  #requests: ReceivedRequest[] = [];
  readonly #played = new Map<string, number>();
  readonly #gates = new Map<string, Gate>();

  add(script: Script): void {
    this.#scripts.push(script);
    for (const step of script.calls.flat()) {
      if (!('gate' in step)) continue;
      const gate = { reached: Promise.withResolvers<void>(), released: Promise.withResolvers<void>() };
      this.#gates.set(`${script.id} ${step.gate}`, gate);
    }
  }

  gate(script: string, name: string): Gate {
    const gate = this.#gates.get(`${script} ${name}`);
    if (!gate) throw new Error(`The script has no gate named "${name}".`);
    return gate;
  }

  requests({ script, containing = '' }: RequestFilter): ReceivedRequest[] {
    return this.#requests.filter(
      (request) => (!script || request.script === script) && request.text.includes(containing),
    );
  }

  /** Records a request, and gives the steps that answer it. */
  receive(body: CompletionRequest): { request: ReceivedRequest; steps: Step[] } {
    const chosen = choose(this.#scripts, body);
    const text = body.messages.map(textOf).join('\n');
    const request = { body, text, script: chosen?.script.id, aborted: false };
    this.#requests = [...this.#requests.slice(1 - keptRequests), request];
    const steps = chosen?.script.calls[chosen.script.sequential ? this.#advance(chosen.script) : chosen.call];
    return { request, steps: steps ?? [{ text: defaultAnswer }] };
  }

  /** Forgets everything. A call that is held at a gate ends there. */
  reset(): void {
    for (const gate of this.#gates.values()) gate.released.resolve();
    this.#gates.clear();
    this.#played.clear();
    this.#scripts = [];
    this.#requests = [];
  }

  has(script: string | undefined): boolean {
    return this.#scripts.some(({ id }) => id === script);
  }

  #advance({ id }: Script): number {
    const call = this.#played.get(id) ?? 0;
    this.#played.set(id, call + 1);
    return call;
  }
}
