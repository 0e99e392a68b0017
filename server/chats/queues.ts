import { isFarewell, isTick, timeOfTick } from '../gateway/notices.ts';
import type { Push } from '../gateway/pushes.ts';
import { reasonOf } from '../log.ts';
import { type Fact, fact } from '../store/facts.ts';
import type { ChatContext } from './context.ts';
import type { LiveReply, SavedReply } from './live-reply.ts';
import { Queue } from './queue.ts';

type Hooks = {
  open(saved: SavedReply): LiveReply;
  placed(chatId: string): Promise<void>;
  /** Called while the Gateway is up, about twice a minute. */
  tidy(): void;
};

/** A session's row can be stamped a little before its change is pushed. */
const CATCH_UP_MARGIN_MS = 60_000;
const CATCH_UP_AT_ONCE = 8;

/** A queue for each session in use, and catching up on all sessions after the Gateway could not be heard. */
export class Queues {
  readonly #context: ChatContext;
  readonly #hooks: Hooks;
  readonly #queues = new Map<string, Queue>();
  /** On the Gateway's clock: nothing before this was missed. */
  readonly #heardUntil: Fact<number>;
  #catchUp: 'needed' | 'running' | 'done' = 'needed';

  constructor(context: ChatContext, hooks: Hooks) {
    this.#context = context;
    this.#hooks = hooks;
    this.#heardUntil = fact(context.database, 'gateway-heard-until');
    const { link } = context;
    link.on('state', () => this.#missedPushes());
    link.on('frame', (event) => isFarewell(event) && link.prependOnceListener('state', () => this.#shutDown()));
    link.on('gap', () => this.#missedPushes());
    link.on('frame', (event, payload) => isTick(event) && this.#tick(timeOfTick(payload)));
  }

  find(sessionKey: string): Queue | undefined {
    return this.#queues.get(sessionKey);
  }

  /** Undefined for a session that is not one of our chats'. */
  of(sessionKey: string): Queue | undefined {
    const known = this.#queues.get(sessionKey);
    const session = known ? undefined : this.#context.chatStore.session(sessionKey);
    if (!session) return known;
    const queue = new Queue(this.#context, sessionKey, this.#hooks.open, () => this.#hooks.placed(session.chatId));
    this.#queues.set(sessionKey, queue);
    if (this.#catchUp !== 'done') void queue.missedPushes();
    return queue;
  }

  hear(push: Push): void {
    this.of(push.sessionKey)?.hear(push);
  }

  /** For a session that is about to be removed, which also ends its run. */
  drop(sessionKey: string): void {
    this.#queues.get(sessionKey)?.abandon();
    this.#queues.delete(sessionKey);
  }

  /** Frames go on for a moment after the Gateway's farewell, so this waits for the socket to close. */
  #shutDown(): void {
    for (const queue of this.#queues.values()) queue.gatewayShutDown();
  }

  #missedPushes(): void {
    this.#catchUp = 'needed';
    for (const queue of this.#queues.values()) void queue.missedPushes();
    if (!this.#context.link.state.up) return;
    void this.#catchUpOnAll();
    this.#hooks.tidy();
  }

  async #catchUpOnAll(): Promise<void> {
    const { sessions, link, log } = this.#context;
    const { state } = link;
    this.#catchUp = 'running';
    try {
      const changed = (await sessions.changedSince((this.#heardUntil.get() ?? 0) - CATCH_UP_MARGIN_MS)).values();
      const worker = async (): Promise<void> => {
        for (const { key } of changed) if (link.state === state) await this.of(key)?.advance();
      };
      await Promise.all(Array.from({ length: CATCH_UP_AT_ONCE }, worker));
      if (link.state === state) this.#catchUp = 'done';
    } catch (error) {
      if (link.state !== state) return;
      log.warn(`Could not catch up with the Gateway yet: ${reasonOf(error)}`);
      this.#catchUp = 'needed';
    }
  }

  #tick(time: number | undefined): void {
    if (!this.#context.link.state.up) return;
    if (this.#catchUp === 'needed') void this.#catchUpOnAll();
    const caughtUp = this.#catchUp === 'done' && this.#queues.values().every((queue) => queue.caughtUp);
    if (time && caughtUp) this.#heardUntil.set(time);
    for (const [key, queue] of this.#queues) if (queue.tick().forgettable) this.#queues.delete(key);
    this.#hooks.tidy();
  }
}
