import { styleText } from 'node:util';
import { reasonOf } from '../log.ts';
import type { Terminal } from './terminal.ts';

type Fault = string | undefined;

/** Prints a line for each of doctor's checks: it passed, failed with this remedy, or could not be made. */
export class Checklist {
  isWell = true;
  readonly #terminal: Terminal;

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  /** For a step that throws its remedy. Resolves to undefined if it did. */
  async attempt<Result>(title: string, step: () => Result | Promise<Result>): Promise<Result | undefined> {
    try {
      const result = await step();
      this.#terminal.print(`${styleText('green', 'ok   ')} ${title}`);
      return result;
    } catch (error) {
      this.isWell = false;
      this.#terminal.print(`${styleText('red', 'FAULT')} ${title}\n${reasonOf(error).replace(/^/gm, '      ')}`);
      return undefined;
    }
  }

  /** For a step that returns its remedy. Resolves to whether it passed. */
  async check(title: string, step: () => Fault | Promise<Fault>): Promise<boolean> {
    const passed = await this.attempt(title, async () => {
      const fault = await step();
      if (fault) throw new Error(fault);
      return true;
    });
    return passed === true;
  }

  skip(what: string): undefined {
    this.#terminal.print(styleText('dim', `skip  ${what}: not checked, because of a fault above`));
  }
}
