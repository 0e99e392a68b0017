import { type ReadonlySignal, signal } from '@preact/signals';
import { guarded, report } from './guarded.ts';

export type LazyChunk<Chunk> = {
  loaded: ReadonlySignal<Chunk | 'failed' | undefined>;
  /** Empty until the chunk is there. */
  sheet: CSSStyleSheet;
  /** Loads it once the list has an entry, and after a failure again with the list's next change. */
  loadFor(list: ReadonlySignal<readonly unknown[]>, lifetime: AbortSignal): void;
};

/** A part of the script that most pages never need. */
export function lazyChunk<Chunk extends { css: string }>(load: () => Promise<Chunk>): LazyChunk<Chunk> {
  const loaded = signal<Chunk | 'failed' | undefined>();
  const sheet = new CSSStyleSheet();
  async function fetchChunk(): Promise<void> {
    try {
      const chunk = await load();
      sheet.replaceSync(chunk.css);
      loaded.value = chunk;
    } catch (error) {
      report(error);
      loaded.value = 'failed';
    }
  }
  const onChange = guarded((entries: readonly unknown[]) => {
    if (entries.length > 0 && typeof loaded.peek() !== 'object') void fetchChunk();
  });
  return { loaded, sheet, loadFor: (list, lifetime) => lifetime.addEventListener('abort', list.subscribe(onChange)) };
}
