import { effect } from '@preact/signals';
import { report } from '../host/guarded.ts';
import { connection } from './socket.ts';

/** The server fills it in. */
const BUILD = '__CLAW_BUILD__';

async function loadServersBuild(): Promise<void> {
  const build: unknown = await (await fetch('/claw/build')).json();
  if (build === BUILD) return;
  // In a folder of its own, because its chunks import "./page.js", and must not get this copy.
  const address = `${location.origin}/claw/${build}/page.js`;
  // After a rollback the tab may have that copy already, and a module runs only once.
  dispatchEvent(new Event(address));
  await import(/* @vite-ignore */ address);
}

/**
 * An upgraded server has none of this script's chunks, and may send other views. So its script takes over.
 * The first connection counts too: a cache may have kept this copy, or the tab waited on the sign-in page.
 */
export function followUpgrades(signal: AbortSignal): void {
  const stop = effect(() => {
    if (connection.value === 'open') loadServersBuild().catch(report);
  });
  signal.addEventListener('abort', stop);
}
