import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { type HostFault, hasFault } from '../openwebui/host.ts';

export const FIRST_RETRY_MS = 500;
export const LONGEST_RETRY_MS = 15_000;

type Patience = {
  /** Besides `down` and `absent`. */
  alsoOn?: HostFault[];
  /** A starting Open WebUI answers for a moment before the host function is mounted. */
  mostAbsences: number;
};

/** Repeats work that needs Open WebUI, until it is back. */
export class HostRetry {
  readonly #closing: AbortSignal;
  readonly #host = new EventEmitter<{ back: [] }>().setMaxListeners(0);

  constructor(closing: AbortSignal) {
    this.#closing = closing;
  }

  hostIsBack(): void {
    this.#host.emit('back');
  }

  async run<Result>({ alsoOn = [], mostAbsences }: Patience, work: () => Promise<Result>): Promise<Result> {
    let absences = 0;
    for (let delay = FIRST_RETRY_MS; ; delay = Math.min(delay * 2, LONGEST_RETRY_MS)) {
      try {
        return await work();
      } catch (error) {
        absences = hasFault(error, 'absent') ? absences + 1 : 0;
        if (!hasFault(error, 'down', 'absent', ...alsoOn) || absences > mostAbsences) throw error;
      }
      const waited = new AbortController();
      const signal = AbortSignal.any([this.#closing, waited.signal]);
      await Promise.race([sleep(delay, undefined, { signal }), once(this.#host, 'back', { signal })]);
      waited.abort();
    }
  }
}
