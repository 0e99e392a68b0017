import type { LiveReply } from './live-reply.ts';

const AT_ONCE = 3;
/** A message that takes longer to finish is waiting for something other than Open WebUI's database. */
const LONGEST_FINISH_MS = 1000;

/**
 * Lets finished replies into Open WebUI a few at a time. After an outage there can be hundreds, and all at once they
 * lock its database for everyone.
 */
export class Backlog {
  readonly #waiting: { chatId: string; begin(): void }[] = [];
  #writing = 0;

  /** Resolves with `attach`. The reply keeps its place among the few until its message is finished. */
  async write(live: LiveReply, attach: () => Promise<void>): Promise<void> {
    await new Promise<void>((begin) => {
      this.#waiting.push({ chatId: live.saved.chatId, begin });
      if (this.#writing < AT_ONCE) this.#admit(0);
    });
    const attached = attach();
    const leave = (): void => {
      this.#writing -= 1;
      if (this.#writing < AT_ONCE) this.#admit(0);
    };
    attached
      .then(() => live.until(() => live.saved.message === 'delivered', AbortSignal.timeout(LONGEST_FINISH_MS)))
      .then(leave, leave);
    return attached;
  }

  /** Someone is waiting for this chat. */
  hurry(chatId: string): void {
    const index = this.#waiting.findIndex((waiting) => waiting.chatId === chatId);
    if (index >= 0) this.#admit(index);
  }

  #admit(index: number): void {
    for (const { begin } of this.#waiting.splice(index, 1)) {
      this.#writing += 1;
      begin();
    }
  }
}
