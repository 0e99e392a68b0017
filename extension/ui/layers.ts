import { effect, signal } from '@preact/signals';
import { chatId, token } from '../host/page-state.ts';

export type Layer =
  | { kind: 'status' }
  | { kind: 'subagent'; key: string; name: string }
  | { kind: 'agent'; callId: string; name: string };

/** What is open, from the bottom up. */
export const layers = signal<readonly Layer[]>([]);

/** As in sheet.css. */
const phone = matchMedia('(max-width: 640px)');

/** History entries of ours above the page's own. */
let entries = 0;
/** Moves through the history that we started ourselves, and that have not been announced yet. */
let leaving = 0;

export function openLayer(layer: Layer): void {
  const open = layers.value.findIndex((other) => JSON.stringify(other) === JSON.stringify(layer));
  if (open >= 0) {
    keepLayers(open + 1);
    return;
  }
  layers.value = [...layers.value, layer];
  // A sheet that fills the screen is a place to go Back from. With its own state kept, the page's router ignores it.
  if (!phone.matches) return;
  entries += 1;
  history.pushState(history.state, '');
}

export function keepLayers(count: number): void {
  const steps = Math.min(layers.value.length - count, entries);
  layers.value = layers.value.slice(0, count);
  if (steps <= 0) return;
  entries -= steps;
  leaving += 1;
  history.go(-steps);
}

export function followHistory(signal: AbortSignal): void {
  function onMove(): void {
    if (leaving > 0) leaving -= 1;
    else if (entries > 0) {
      entries -= 1;
      layers.value = layers.value.slice(0, -1);
    }
  }
  addEventListener('popstate', onMove, { signal });
  const stop = effect(() => {
    // What is open belongs to one chat of one user.
    void [chatId.value, token.value];
    entries = 0;
    layers.value = [];
  });
  signal.addEventListener('abort', stop);
}
