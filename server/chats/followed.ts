import type { Ending } from '../reply/reply.ts';
import { agentReply, excuseSilence } from './agent-runs.ts';
import type { ChatContext } from './context.ts';
import { finish } from './finish.ts';
import type { LiveReply, SavedReply } from './live-reply.ts';
import { takeBack } from './second-try.ts';

/** A reply whose run has begun, and what has been heard of that run. */
export type Followed = {
  live: LiveReply;
  ending?: Ending;
  /** The Gateway will go on under a run id of its own: it queued our message, or is recovering from a restart. */
  adopting?: boolean;
  /** Reads in a row in which only the session's row said that the run is over. */
  idleReads?: number;
  /** A verdict that the queue has to act on. */
  needs?: 'unsent' | 'resume';
};

/** Which of a session's runs belong to which reply. */
export class FollowedRuns extends Set<Followed> {
  /** Their run is over, and they are still collecting files. */
  readonly finishing = new Set<LiveReply>();
  readonly #context: ChatContext;
  readonly #key: string;
  readonly #open: (saved: SavedReply) => LiveReply;
  #lastHidden: Promise<void> = Promise.resolve();

  constructor(context: ChatContext, sessionKey: string, open: (saved: SavedReply) => LiveReply) {
    super();
    this.#context = context;
    this.#key = sessionKey;
    this.#open = open;
  }

  find(runId: string): Followed | undefined {
    return this.values().find(({ live }) => live.saved.runIds.includes(runId));
  }

  /** It has no reply, and never had one. */
  isNew(runId: string): boolean {
    const finishing = this.finishing.values().some(({ saved }) => saved.runIds.includes(runId));
    return !finishing && !this.find(runId) && !this.#context.chatStore.knowsRun(this.#key, runId);
  }

  follow(live: LiveReply): Followed {
    const followed = { live };
    this.add(followed);
    return followed;
  }

  followAgent(runId: string): Followed | undefined {
    const session = this.#context.chatStore.session(this.#key);
    return session && this.follow(this.#open(agentReply(this.#context, session, runId)));
  }

  /** These runs turn out to be part of a reply that is already followed. */
  absorb(followed: Followed, runIds: (string | undefined)[]): void {
    const known = followed.live.saved.runIds;
    const added = [...new Set(runIds)].filter((id): id is string => id !== undefined && !known.includes(id));
    if (added.length === 0) return;
    for (const other of added.flatMap((id) => this.find(id) ?? [])) {
      this.delete(other);
      other.live.apply({ type: 'end', outcome: 'done' });
      other.live.update({ run: 'over' });
    }
    followed.adopting = false;
    followed.ending = undefined;
    followed.live.update({ runIds: [...known, ...added], bootId: this.#context.link.bootId });
  }

  /** The run has ended. */
  conclude(followed: Followed, ending: Ending): void {
    const { live } = followed;
    if (takeBack(this.#context, live, ending)) Object.assign(followed, { needs: 'unsent', ending: undefined });
    else this.release(followed, excuseSilence(this.#context, live.saved, ending));
  }

  /** The reply needs nothing more from the Gateway. Without an `ending`, it has ended already. */
  release(followed: Followed, ending?: Ending): void {
    const { live } = followed;
    this.delete(followed);
    this.finishing.add(live);
    const done = async (): Promise<void> => {
      if (ending) await finish(this.#context, live, ending);
      if (this.#context.closing.aborted) return;
      for (const runId of live.saved.runIds) this.#context.chatStore.rememberRun(this.#key, runId);
      this.finishing.delete(live);
      live.update({ run: 'over' });
    };
    // A hidden reply may get its message as it finishes, so those finish in order.
    if (live.saved.message === 'hidden') this.#lastHidden = this.#lastHidden.then(done);
    else void done();
  }
}
