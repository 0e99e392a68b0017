import assert from 'node:assert/strict';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { ReplayedRun } from './replayed-gateway.ts';

/** Both ends of one reply: what the Gateway says, and the stream that the Pipe would read. */
export class Reply {
  readonly #run: ReplayedRun;
  readonly #over: Promise<unknown>;
  readonly #underWay: { length: number; arrived(): void }[] = [];
  #said = '';
  #heard = '';

  constructor(run: ReplayedRun, stream: IncomingMessage, saved: Promise<unknown> | undefined) {
    this.#run = run;
    this.#over = Promise.all([once(stream, 'end'), saved]);
    let unfinished = '';
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      const lines = (unfinished + chunk).split('\n\n');
      unfinished = lines.pop() ?? '';
      for (const line of lines) if (line.startsWith('data:')) this.#heard += JSON.parse(line.slice(5)).delta ?? '';
      while ((this.#underWay[0]?.length ?? Number.POSITIVE_INFINITY) <= this.#heard.length)
        this.#underWay.shift()?.arrived();
    });
  }

  /** Resolves to the milliseconds until the reader has all of it. */
  say(delta: string): Promise<number> {
    this.#said += delta;
    const sent = performance.now();
    this.#run.say(delta);
    return new Promise((resolve) => {
      this.#underWay.push({ length: this.#said.length, arrived: () => resolve(performance.now() - sent) });
    });
  }

  /** A tool call. It has to come before the text. */
  call(result: string): void {
    this.#run.call(result);
  }

  /** Resolves once the message has had its last write. */
  async end(): Promise<void> {
    this.#run.end();
    await this.#over;
    assert.ok(this.#heard === this.#said, 'The reader got another text than the Gateway sent');
  }
}
