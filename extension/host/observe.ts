import { onlyAddsWords } from './anchors.ts';
import { guarded } from './guarded.ts';

const listeners = new Set<() => void>();
let scheduled = false;

const observer = new MutationObserver((changes) => {
  if (scheduled || changes.every(onlyAddsWords)) return;
  scheduled = true;
  // A streaming reply changes the page many times between two frames.
  requestAnimationFrame(() => {
    scheduled = false;
    for (const listener of listeners) listener();
  });
});

/** Calls `listener` now, and before each frame in which more than a message's words have changed. */
export function onPageChange(signal: AbortSignal, listener: () => void): void {
  const safe = guarded(listener);
  observer.observe(document.body, { childList: true, characterData: true, subtree: true });
  listeners.add(safe);
  signal.addEventListener('abort', () => {
    listeners.delete(safe);
    if (listeners.size === 0) observer.disconnect();
  });
  safe();
}

/** Calls `attach` once for each element that `find` turns up. `mounted` aborts when it no longer does. */
export function observe(
  find: () => (Element | null | undefined)[],
  signal: AbortSignal,
  attach: (element: Element, mounted: AbortSignal) => void,
): void {
  const attached = new Map<Element, AbortController>();
  function keep(elements: Element[]): void {
    for (const [element, lifetime] of attached) {
      if (elements.includes(element)) continue;
      attached.delete(element);
      lifetime.abort();
    }
    for (const element of elements) {
      if (attached.has(element)) continue;
      const lifetime = new AbortController();
      attached.set(element, lifetime);
      attach(element, lifetime.signal);
    }
  }
  onPageChange(signal, () => keep(find().flatMap((element) => element ?? [])));
  signal.addEventListener('abort', () => keep([]));
}
