import { setTimeout as sleep } from 'node:timers/promises';
import { reasonOf } from '../log.ts';
import { hasFault } from '../openwebui/host.ts';
import { itemsOf } from '../openwebui/items.ts';
import { pageEvents } from '../openwebui/messages.ts';
import { isSavedChat, isTemporaryChat } from '../openwebui/names.ts';
import { filteredOutput } from '../openwebui/outlet.ts';
import { Backlog } from './backlog.ts';
import type { ChatContext } from './context.ts';
import { FIRST_RETRY_MS, LONGEST_RETRY_MS } from './host-retry.ts';
import type { LiveReply } from './live-reply.ts';
import { showProgress } from './progress.ts';

type Consequences = { stop(live: LiveReply): void; chatMissing(chatId: string): Promise<void> };

/** After these, a reply that Open WebUI reads and still does not save whole is written into its message directly. */
const MOST_ATTACHES = 3;
/** How long a reader that nothing can bring back may stay away before that counts as a Stop. */
const READER_GRACE_MS = 3000;
/** A turn waits this long for the agent's replies before it to get their message. */
const LONGEST_PLACING_MS = 2000;

/** Sees to it that each reply ends up, whole and once, in its message, whatever happens to its readers. */
export class Delivery {
  readonly #context: ChatContext;
  readonly #consequences: Consequences;
  /** Per chat, the last reply of the agent's that is waiting for its message. */
  readonly #placing = new Map<string, Promise<void>>();
  readonly #backlog = new Backlog();

  constructor(context: ChatContext, consequences: Consequences) {
    this.#context = context;
    this.#consequences = consequences;
  }

  async placed(chatId: string): Promise<void> {
    this.#backlog.hurry(chatId);
    const placing = this.#placing.get(chatId);
    if (placing) await Promise.race([placing.catch(() => {}), sleep(LONGEST_PLACING_MS, undefined, { ref: false })]);
  }

  async deliver(live: LiveReply): Promise<void> {
    const { log, closing } = this.#context;
    const { chatId } = live.saved;
    try {
      if (isSavedChat(chatId)) await this.#toChat(live);
      else await this.#toReaderOnly(live);
    } catch (error) {
      if (closing.aborted) return;
      this.#consequences.stop(live);
      if (hasFault(error, 'chat-gone')) await this.#consequences.chatMissing(chatId);
      else if (!hasFault(error, 'message-gone')) log.error({ chatId }, `Gave up on a reply: ${reasonOf(error)}`);
    }
    live.update({ message: 'delivered' });
  }

  async #toChat(live: LiveReply): Promise<void> {
    const { messages, closing } = this.#context;
    const { saved } = live;
    if (saved.message === 'unplaced') await this.#place(live);
    const trimmings = showProgress(this.#context, live);
    let attaches = 0;
    await this.#retrying(live, async () => {
      for (;;) {
        await live.until(() => live.readers === 0 || saved.deleted === true, closing);
        if (saved.deleted) return messages.discard(saved);
        // A reader that lost its connection makes it again, and this waits on until that one is done.
        const whole = await messages.settle(saved);
        await live.until(() => live.stopTimer === undefined, closing);
        if (saved.deleted) continue;
        if (live.ended && whole && saved.readToEnd) {
          const filtered = await filteredOutput(this.#context.host, saved, outputOf(live));
          if (filtered) await messages.emit(saved, [pageEvents.output(filtered)]);
          return messages.annotate(saved, await trimmings, filtered);
        }
        if (live.reply.state === 'stopped' || (live.ended && saved.readToEnd && attaches >= MOST_ATTACHES)) {
          await messages.emit(saved, [pageEvents.output(outputOf(live))]);
          return messages.annotate(saved, await trimmings, outputOf(live));
        }
        if (live.readers > 0) continue;
        // Each attach rewrites the chat, so a writer that fails at once is not restarted at once.
        if (attaches >= MOST_ATTACHES)
          await sleep(Math.min(attaches * FIRST_RETRY_MS, LONGEST_RETRY_MS), undefined, { signal: closing });
        live.update({ readToEnd: false });
        await messages.attach(saved, { replyId: saved.id, model: saved.model });
        attaches += 1;
        live.emit('repeat');
      }
    });
  }

  /** One after the other, so that each is added under the one before. */
  async #place(live: LiveReply): Promise<void> {
    const { messages, turns } = this.#context;
    const { saved } = live;
    const attach = async (): Promise<void> => {
      const newAfter = turns.latest(saved.sessionKey)?.messageId ?? '';
      // An attach whose answer was lost may have begun to write the message.
      if (saved.readToEnd !== undefined)
        await messages
          .settle(saved)
          .catch((error: unknown) => hasFault(error, 'message-gone') || Promise.reject(error));
      live.update({ readToEnd: false });
      const aboveId = await messages.attach(saved, { replyId: saved.id, model: saved.model, newAfter });
      turns.add({ ...saved, userMessageId: null, aboveId });
      live.update({ message: 'placed' });
    };
    const before = this.#placing.get(saved.chatId)?.catch(() => {});
    // A reply that is still streaming never waits, and a chat waits only once.
    const inTurn = (): Promise<void> => (live.ended && !before ? this.#backlog.write(live, attach) : attach());
    const placing = Promise.resolve(before).then(() => this.#retrying(live, inTurn));
    this.#placing.set(saved.chatId, placing);
    await placing.finally(() => this.#placing.get(saved.chatId) === placing && this.#placing.delete(saved.chatId));
  }

  /** A temporary chat or an API call has no stored message, so the reply is for its reader or for nobody. */
  async #toReaderOnly(live: LiveReply): Promise<void> {
    const { messages, closing } = this.#context;
    const inTab = isTemporaryChat(live.saved.chatId);
    if (inTab) void showProgress(this.#context, live);
    await this.#stopWhenAbandoned(live, inTab ? READER_GRACE_MS : 0);
    await live.until(() => live.ended, closing);
    if (inTab && live.reply.state === 'stopped')
      await messages.emit(live.saved, [pageEvents.output(outputOf(live))]).catch(() => {});
  }

  async #stopWhenAbandoned(live: LiveReply, graceMs: number): Promise<void> {
    const { closing } = this.#context;
    do {
      await live.until(() => live.readers === 0, closing);
      if (!live.ended) await sleep(graceMs, undefined, { signal: closing });
    } while (live.readers > 0);
    this.#consequences.stop(live);
  }

  /** Without the host function, a user's reply is left to its Pipe. One that the agent started has no other way in. */
  async #retrying(live: LiveReply, work: () => Promise<void>): Promise<void> {
    const mostAbsences = live.saved.origin === 'user' ? 2 : Number.POSITIVE_INFINITY;
    try {
      await this.#context.hostRetry.run({ alsoOn: ['failed'], mostAbsences }, work);
    } catch (error) {
      if (!hasFault(error, 'absent')) throw error;
      await this.#stopWhenAbandoned(live, READER_GRACE_MS);
    }
  }
}

function outputOf({ saved, reply }: LiveReply): object[] {
  return [...(saved.earlier ?? []), ...itemsOf(reply, saved.id)];
}
