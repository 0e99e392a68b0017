import { isRefusal } from '../gateway/link.ts';
import type { Push } from '../gateway/pushes.ts';
import { isBusy } from '../gateway/session-row.ts';
import { finalRefusal, lastingRefusal, type Send } from '../gateway/sessions.ts';
import { reasonOf } from '../log.ts';
import { hasFault } from '../openwebui/host.ts';
import type { ChatContext } from './context.ts';
import { type Followed, FollowedRuns } from './followed.ts';
import type { LiveReply, SavedReply } from './live-reply.ts';
import { resumeMessage } from './resume.ts';
import { Runs } from './runs.ts';
import { prepareTurn } from './start-turn.ts';
import { passAnswer } from './typed-answers.ts';
import { WaitingTurns } from './waiting-turns.ts';
import { WAITS } from './waits.ts';

const RETRY_MS = 1000;
/** After this many failures in a row that neither host's absence explains, trying again is no use. */
const MOST_UNEXPLAINED_FAILURES = 5;

/** One session's turns and runs, in order. It sends one thing at a time, and never into a busy session. */
export class Queue {
  readonly #context: ChatContext;
  readonly #key: string;
  readonly #followed: FollowedRuns;
  readonly #runs: Runs;
  readonly #placed: () => Promise<void>;
  readonly #waiting = new WaitingTurns();
  /** The transcript has been read since the last turn, or that turn's user row was pushed. */
  #isCurrent = (): boolean => false;
  #working: Promise<void> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #failures = 0;
  #quietTicks = 0;

  constructor(
    context: ChatContext,
    sessionKey: string,
    open: (saved: SavedReply) => LiveReply,
    placed: () => Promise<void>,
  ) {
    this.#context = context;
    this.#key = sessionKey;
    this.#placed = placed;
    this.#followed = new FollowedRuns(context, sessionKey, open);
    this.#runs = new Runs(context, sessionKey, this.#followed);
  }

  /** The reply in progress first, then those behind it. */
  get replies(): LiveReply[] {
    const followed = [...this.#followed].map(({ live }) => live);
    return [...this.#followed.finishing, ...followed, ...this.#waiting.turns].filter(
      (live) => !live.ended && live.saved.message !== 'hidden',
    );
  }

  get busy(): boolean {
    return this.replies.length > 0 || isBusy(this.#runs.session);
  }

  get caughtUp(): boolean {
    return !this.#runs.unread && !this.#working;
  }

  add(live: LiveReply): void {
    if (live.saved.run === 'waiting') this.#waiting.turns.push(live);
    else this.#followed.follow(live);
    this.#quietTicks = 0;
    void this.advance();
  }

  hear(push: Push): void {
    this.#quietTicks = 0;
    this.#runs.hear(push);
    void this.advance();
  }

  gatewayShutDown(): void {
    this.#runs.concludeHeard();
  }

  missedPushes(): Promise<void> {
    this.#runs.missedPushes();
    return this.advance();
  }

  /** A slow connection loses session pushes without notice, so a queue that has work and hears nothing looks for itself. */
  tick(): { forgettable: boolean } {
    this.#quietTicks += 1;
    const hasWork = this.replies.length > 0 || this.#followed.size > 0;
    if (hasWork && this.#quietTicks > 1) {
      this.#runs.unread = true;
      void this.advance();
    }
    return { forgettable: !hasWork && this.caughtUp && this.#quietTicks > 20 };
  }

  stop(live: LiveReply): void {
    this.#waiting.end(live, { type: 'end', outcome: 'stopped' });
    void this.advance();
  }

  /** Ends every reply without a word to the Gateway. */
  abandon(): void {
    for (const { live } of this.#followed) this.#waiting.turns.push(live);
    this.#followed.clear();
    for (const live of this.#waiting.turns) this.stop(live);
  }

  /** Does whatever can be done now. Resolves when there is nothing more. */
  advance(): Promise<void> {
    this.#explainWait();
    if (!this.#working && !this.#retry && this.#nextStep()) this.#working = this.#work();
    return this.#working ?? Promise.resolve();
  }

  async #work(): Promise<void> {
    // Pushes that arrived together are all heard before any is acted on.
    await Promise.resolve();
    try {
      for (let step = this.#nextStep(); step; step = this.#nextStep()) await step();
      this.#failures = 0;
    } catch (error) {
      this.#retryLater(error);
    } finally {
      this.#working = undefined;
    }
    this.#explainWait();
  }

  #retryLater(error: unknown): void {
    const { log, link, closing } = this.#context;
    if (closing.aborted) return;
    if (isRefusal(error) && error.retryable) this.#waiting.explain(WAITS.restarting);
    else if (link.state.up && !hasFault(error, 'down')) {
      log.warn({ sessionKey: this.#key }, `Will try again: ${reasonOf(error)}`);
      this.#blameNextTurn(error);
    }
    this.#retry = setTimeout(() => {
      this.#retry = undefined;
      void this.advance();
    }, RETRY_MS).unref();
  }

  /** A failure counts against a turn only when nothing is ahead of it. */
  #blameNextTurn(error: unknown): void {
    const [next] = this.#waiting.turns;
    if (!next || this.replies[0] !== next) return;
    this.#failures += 1;
    if (this.#failures < MOST_UNEXPLAINED_FAILURES) return;
    this.#failures = 0;
    this.#waiting.end(next, {
      type: 'end',
      outcome: 'failed',
      error: `This message could not be sent: ${reasonOf(error)}`,
    });
  }

  #nextStep(): (() => Promise<void>) | undefined {
    const { link, closing, chatStore } = this.#context;
    if (!link.state.up || closing.aborted) return undefined;
    const followed = [...this.#followed];
    // After a restart, only the transcript says which run there is to stop.
    const stopped = followed.find(
      ({ live, adopting }) => live.ended && !adopting && (live.saved.bootId === link.bootId || !this.#runs.unread),
    );
    if (stopped) return () => this.#abort(stopped);
    const answering = this.#waiting.turns.find(({ saved }) => saved.answers);
    if (answering) return () => this.#answer(answering);
    const [next] = this.#waiting.turns;
    if (!next && followed.length === 0 && !this.#runs.unread) return undefined;
    if (!chatStore.session(this.#key)) return undefined;
    const needy = followed.find(({ needs }) => needs);
    if (needy) return () => this.#recover(needy);
    const idle = followed.every(({ live }) => live.ended || live.saved.message === 'hidden');
    if (this.#runs.unread || (next && idle && !this.#isCurrent())) return () => this.#read();

    return next && idle && !isBusy(this.#runs.session) ? () => this.#start(next) : undefined;
  }

  async #read(): Promise<void> {
    try {
      await this.#runs.readTranscript();
    } catch (error) {
      const refusal = lastingRefusal(error);
      if (refusal === undefined) throw error;
      // An agent that does not exist, say. Nothing can run in this session.
      for (const live of this.replies) this.#refuse(live, refusal);
      this.#runs.unread = false;
      return;
    }
    this.#isCurrent = () => true;
  }

  async #answer(live: LiveReply): Promise<void> {
    if (await passAnswer(this.#context, live)) this.#waiting.end(live, { type: 'end', outcome: 'done' });
  }

  async #start(live: LiveReply): Promise<void> {
    const { turn } = live.saved;
    if (!turn) return this.#refuse(live, 'The message was lost.');
    await this.#placed();
    let send: Send;
    try {
      live.apply(...this.#runs.compactions.splice(0));
      send = await prepareTurn(this.#context, live, turn, this.#runs.session);
    } catch (error) {
      const refusal = finalRefusal(error);
      if (refusal === undefined) throw error;
      return this.#refuse(live, refusal);
    }
    if (live.ended) return;
    this.#waiting.remove(live);
    this.#isCurrent = () => this.#context.turns.get(this.#key, live.saved.id)?.entryId !== null;
    await this.#send(this.#followed.follow(live), send, []);
  }

  async #send(followed: Followed, send: Send, earlierRunIds: string[]): Promise<void> {
    const { live } = followed;
    const { link, sessions } = this.#context;
    const runIds = [...earlierRunIds, send.runId];
    // Stored first: after a crash the transcript says whether the message arrived.
    live.update({ run: 'started', runIds, bootId: link.bootId });
    try {
      const ranBefore = await sessions.send(send);
      live.apply({ type: 'waiting', text: undefined });
      if (!ranBefore) return;
      followed.ending ??= { type: 'end', outcome: 'done' };
      this.#runs.unread = true;
    } catch (error) {
      const refusal = finalRefusal(error);
      if (refusal !== undefined) return this.#refuse(live, refusal);
      live.apply({ type: 'waiting', text: WAITS.restarting });
      this.#runs.unread = true;
      throw error;
    }
  }

  async #recover(followed: Followed): Promise<void> {
    const { live, needs } = followed;
    followed.needs = undefined;
    if (needs === 'unsent') {
      this.#followed.delete(followed);
      this.#waiting.turns.unshift(live);
      return live.update({ run: 'waiting' });
    }
    const send = resumeMessage(live.saved);
    if (send) return this.#send(followed, send, live.saved.runIds);
    this.#followed.release(followed, {
      type: 'end',
      outcome: 'failed',
      error: 'Restarts of the Gateway cut this reply short.',
    });
  }

  async #abort(followed: Followed): Promise<void> {
    const { sessions, valves, log } = this.#context;
    const runId = followed.live.saved.runIds.at(-1);
    try {
      if (runId && followed.live.reply.state === 'stopped' && valves.current.SEND_STOP_ON_CANCEL)
        await sessions.abort(this.#key, runId);
    } catch (error) {
      if (finalRefusal(error) === undefined) throw error;
      log.warn({ sessionKey: this.#key }, `The Gateway would not stop a run: ${reasonOf(error)}`);
    }
    this.#followed.release(followed);
  }

  #refuse(live: LiveReply, refusal: string): void {
    this.#waiting.end(live, {
      type: 'end',
      outcome: 'failed',
      error: `The OpenClaw Gateway refused this message: ${refusal}`,
    });
  }

  #explainWait(): void {
    const { state } = this.#context.link;
    this.#waiting.linkChanged(state.up ? undefined : state.fault);
    if (state.up && this.#followed.size > 0) this.#waiting.explain(WAITS.queued);
    if (!state.up) for (const { live } of this.#followed) live.apply({ type: 'waiting', text: WAITS.reconnecting });
  }
}
