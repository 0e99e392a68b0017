import { EventEmitter } from 'node:events';
import type { MessageAddress } from '../openwebui/messages.ts';
import { foldAll } from '../reply/fold.ts';
import type { Reply, RunEvent } from '../reply/reply.ts';
import type { Turn } from './turn.ts';

/** All that is needed to take a reply up again after a restart. */
export type SavedReply = MessageAddress & {
  /** For a user's turn, also the id of its run. */
  id: string;
  sessionKey: string;
  /** The model as Open WebUI shows it, which may be a preset. */
  model: string;
  origin: 'user' | 'agent';
  /** Dropped once the run is over. */
  turn?: Turn;
  reply: Reply;
  /** Several when a restart cut the first. */
  runIds: string[];
  run: 'waiting' | 'started' | 'over';
  /** Of the Gateway process that has the run. */
  bootId?: string;
  /** `hidden` is a run of the agent's that has not said or done anything yet. */
  message: 'hidden' | 'unplaced' | 'placed' | 'delivered';
  /** The Gateway refused the turn's thinking level. */
  levelRefused?: boolean;
  /** A reader has been sent the reply's end. */
  readToEnd?: boolean;
  /** Its message was deleted while it ran. */
  deleted?: boolean;
  /** For Continue Response, the items that the message already had. */
  earlier?: object[];
  /** The question that was waiting when the turn came. `withheld`: it asked for a secret, so the text was dropped. */
  answers?: { id: string; withheld: boolean };
};

type Events = {
  change: [];
  /** Open tabs may have missed something. */
  repeat: [];
  /** Open WebUI is about to cancel the readers, and must not be sent the reply's end first. */
  mute: [];
};

/** A reply that has work left: a run to follow, or a message to finish. */
export class LiveReply extends EventEmitter<Events> {
  readonly saved: SavedReply;
  readers = 0;
  /** Set while it is unknown whether a stop request was a Stop or a Send now. */
  stopTimer: NodeJS.Timeout | undefined;
  readonly #persist: (reply: LiveReply) => void;

  constructor(saved: SavedReply, persist: (reply: LiveReply) => void) {
    super();
    this.setMaxListeners(0);
    this.saved = saved;
    this.#persist = persist;
  }

  get reply(): Reply {
    return this.saved.reply;
  }

  get ended(): boolean {
    return this.saved.reply.state !== 'running';
  }

  get closed(): boolean {
    return this.saved.run === 'over' && this.saved.message === 'delivered';
  }

  apply(...events: RunEvent[]): void {
    if (!this.ended) this.show(foldAll(this.reply, events));
  }

  /** Text in flight is not stored, as the Gateway has it. The end is. */
  show(reply: Reply): void {
    if (this.ended || reply === this.reply) return;
    this.saved.reply = reply;
    if (this.ended) this.#persist(this);
    this.emit('change');
  }

  update(changes: Partial<Omit<SavedReply, 'reply'>>): void {
    Object.assign(this.saved, changes);
    this.#persist(this);
    this.emit('change');
  }

  /** It listens once for the whole wait: all replies share one signal, whose listeners are slow to add and remove. */
  async until(condition: () => boolean, signal?: AbortSignal): Promise<void> {
    let wake = (): void => {};
    const look = (): void => wake();
    this.on('change', look);
    signal?.addEventListener('abort', look);
    try {
      while (!condition()) {
        signal?.throwIfAborted();
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
      }
    } finally {
      this.off('change', look);
      signal?.removeEventListener('abort', look);
    }
  }
}
