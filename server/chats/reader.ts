import type { Encoder } from '../openwebui/stream-encoder.ts';
import type { LiveReply } from './live-reply.ts';

/** Proxies close a connection that stays silent, and the Pipe takes silence for a dead one. */
const KEEP_ALIVE_MS = 10_000;
/** A muted reader that Open WebUI has not cancelled by then is let go, and comes back for the rest. */
const MUTED_MS = 2000;

/** Lines to send; none is a sign of life. */
export type Write = (lines: object[]) => Promise<void>;

/**
 * Sends the reply so far, then its changes. A slow reader skips states, so nothing piles up for it.
 * True if it got to the reply's end.
 */
export async function read(live: LiveReply, encoder: Encoder, write: Write, gone: AbortSignal): Promise<boolean> {
  const pending = { change: true, repeat: false, keepAlive: false, muted: false, leave: gone.aborted };
  let wake = (): void => {};
  const raise = (flag: keyof typeof pending) => (): void => {
    pending[flag] = true;
    wake();
  };
  const keepAlive = setInterval(raise('keepAlive'), KEEP_ALIVE_MS);
  const listeners = {
    change: raise('change'),
    repeat: raise('repeat'),
    mute: (): void => {
      pending.muted = true;
      setTimeout(raise('leave'), MUTED_MS).unref();
    },
  };
  gone.addEventListener('abort', raise('leave'), { once: true });
  live.on('change', listeners.change).on('repeat', listeners.repeat).on('mute', listeners.mute);
  live.readers += 1;
  try {
    while (!pending.leave) {
      const { change, repeat, keepAlive: silent, muted } = pending;
      if (muted || !(change || repeat || silent)) {
        await new Promise<void>((resolve) => {
          wake = resolve;
        });
        continue;
      }
      Object.assign(pending, { change: false, repeat: false, keepAlive: false });
      const { reply, ended } = live;
      const lines = [...(repeat ? encoder.repeat() : []), ...encoder.next(reply)];
      if (lines.length > 0 || silent) await write(lines);
      if (ended && !pending.leave) {
        live.update({ readToEnd: true });
        return true;
      }
    }
    return false;
  } finally {
    clearInterval(keepAlive);
    live.off('change', listeners.change).off('repeat', listeners.repeat).off('mute', listeners.mute);
    live.readers -= 1;
    live.emit('change');
  }
}
