import { listen } from '../listen.ts';
import type { GatewayLink } from './link.ts';

/**
 * Reads now, whenever pushes may have been missed, and when the returned function is called. Calls during a read make
 * one more read.
 */
export function keepRead(
  link: GatewayLink,
  { signal, fail }: { signal: AbortSignal; fail(error: unknown): void },
  read: () => Promise<void>,
): () => void {
  let [reading, wanted] = [false, false];
  async function work(): Promise<void> {
    reading = true;
    while (wanted && !signal.aborted) {
      wanted = false;
      await read().catch(fail);
    }
    reading = false;
  }
  function readAgain(): void {
    wanted = true;
    if (!reading) void work();
  }
  listen(signal, link, 'gap', readAgain);
  listen(signal, link, 'state', (): void => {
    if (link.state.up) readAgain();
  });
  readAgain();
  return readAgain;
}
