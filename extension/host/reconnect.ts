import { tapRequests } from './fetch.ts';

/** Open WebUI's own socket has a heartbeat. Each time it comes back, the page asks for the open chat's tasks. */
export function onReconnect(signal: AbortSignal, listener: () => void): void {
  tapRequests(signal, { method: 'GET', path: /^\/api\/tasks\/chat\//, before: () => void listener() });
}
