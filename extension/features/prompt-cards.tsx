import type { VNode } from 'preact';
import { composer } from '../host/anchors.ts';
import { lazyChunk } from '../host/lazy-chunk.ts';
import { mount } from '../host/mount.tsx';
import { observe } from '../host/observe.ts';
import { prompts, promptsHere } from '../live/state.ts';

const chunk = lazyChunk(() => import('../prompts/card.tsx'));

function PromptCards(): VNode | null {
  const cards = chunk.loaded.value;
  const [oldest] = promptsHere.value;
  if (!oldest || !cards) return null;
  if (cards === 'failed') return <p role="alert">The agent is waiting for you. Reload the page to see why.</p>;
  return <cards.Card key={oldest.id} prompt={oldest} count={promptsHere.value.length} />;
}

/** The agent's questions and requests for approval, above the composer. */
export function promptCards(signal: AbortSignal): void {
  observe(
    () => [composer()],
    signal,
    (box, mounted) => {
      const host = mount(<PromptCards />, mounted, chunk.sheet);
      // The card is inside the composer's form, and Open WebUI would take these as meant for the message.
      for (const type of ['keydown', 'paste']) host.addEventListener(type, (event) => event.stopPropagation());
      box.before(host);
    },
  );
  chunk.loadFor(prompts, signal);
}
