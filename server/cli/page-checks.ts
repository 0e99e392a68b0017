import { once } from 'node:events';
import { WebSocket } from 'ws';
import { reasonOf } from '../log.ts';

const TIMEOUT_MS = 10_000;
/** As in `functions/page_relay.py`. */
const CLOSE_SIGNED_OUT = 4401;

/** The text at an address whatever its status, or undefined if nothing answers. */
export const readText = (url: string): Promise<string | undefined> =>
  fetch(url, { redirect: 'error', signal: AbortSignal.timeout(TIMEOUT_MS) })
    .then((response) => response.text())
    .catch(() => undefined);

export async function pageScriptFault(baseUrl: string, serverAddress: string): Promise<string | undefined> {
  if (!(await readText(`${baseUrl}/static/loader.js`))?.includes('/claw/page.js')) {
    return '/static/loader.js does not load it. A proxy or a plugin serves that file instead: let Open WebUI answer it, and empty the cache of a proxy.';
  }
  const [relayed, own] = await Promise.all([`${baseUrl}/claw/page.js`, `${serverAddress}/page/page.js`].map(readText));
  if (relayed && relayed === own) return undefined;
  return "/claw/page.js is not this server's script. A proxy in front of Open WebUI must pass on /claw/, and not cache it.";
}

/** Only the host function answers a bad token with its own closing code. */
export async function pageSocketFault(baseUrl: string): Promise<string | undefined> {
  const socket = new WebSocket(`${baseUrl.replace(/^http/, 'ws')}/ws/claw`);
  socket.on('open', () => socket.send('no token'));
  const outcome = await once(socket, 'close', { signal: AbortSignal.timeout(TIMEOUT_MS) }).then(
    ([code]) => (code === CLOSE_SIGNED_OUT ? undefined : `closed with ${code}`),
    reasonOf,
  );
  socket.on('error', () => {}).terminate();
  return (
    outcome && `/ws/claw does not open (${outcome}). A proxy in front of Open WebUI must pass on WebSockets under /ws/.`
  );
}
