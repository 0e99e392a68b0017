import type { LinkFault } from '../gateway/link-fault.ts';
import type { Ending } from '../reply/reply.ts';
import { end } from './finish.ts';
import type { LiveReply } from './live-reply.ts';

/** Longer than the five minutes for which a restarting Gateway waits for its runs. */
const LONGEST_OUTAGE_MS = 10 * 60 * 1000;

/** A session's turns that have not been sent yet, oldest first. */
export class WaitingTurns {
  turns: LiveReply[] = [];
  #outage: NodeJS.Timeout | undefined;

  remove(live: LiveReply): void {
    this.turns = this.turns.filter((other) => other !== live);
  }

  /** Ends a reply. One that was still waiting never runs. */
  end(live: LiveReply, ending: Ending): void {
    end(live, ending);
    if (!this.turns.includes(live)) return;
    this.remove(live);
    live.update({ run: 'over' });
  }

  explain(text: string): void {
    for (const live of this.turns) live.apply({ type: 'waiting', text });
  }

  /** A Gateway that is down is waited for. Any other fault needs a person, so the turns fail with its remedy. */
  linkChanged(fault: LinkFault | undefined): void {
    const giveUp = (): void => {
      this.#stopTimer();
      for (const live of this.turns) this.end(live, { type: 'end', outcome: 'failed', error: fault?.remedy });
    };
    if (fault && fault.kind !== 'down') giveUp();
    if (fault && this.turns.length > 0) {
      this.explain(`Waiting: ${fault.remedy}`);
      this.#outage ??= setTimeout(giveUp, LONGEST_OUTAGE_MS).unref();
    } else this.#stopTimer();
  }

  #stopTimer(): void {
    clearTimeout(this.#outage);
    this.#outage = undefined;
  }
}
