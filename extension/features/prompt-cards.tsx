import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { composer } from '../host/anchors.ts';
import { guarded, report } from '../host/guarded.ts';
import { mount } from '../host/mount.tsx';
import { observe } from '../host/observe.ts';
import { prompts, promptsHere } from '../live/state.ts';

const chunk = signal<typeof import('../prompts/card.tsx') | 'failed' | undefined>();
const sheet = new CSSStyleSheet();

async function loadCards(): Promise<void> {
  try {
    const loaded = await import('../prompts/card.tsx');
    sheet.replaceSync(loaded.css);
    chunk.value = loaded;
  } catch (error) {
    report(error);
    chunk.value = 'failed';
  }
}

function PromptCards(): VNode | null {
  const cards = chunk.value;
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
      const host = mount(<PromptCards />, mounted, sheet);
      // The card is inside the composer's form, and Open WebUI would take these as meant for the message.
      for (const type of ['keydown', 'paste']) host.addEventListener(type, (event) => event.stopPropagation());
      box.before(host);
    },
  );
  const preload = guarded((waiting: readonly unknown[]) => {
    if (waiting.length > 0 && typeof chunk.peek() !== 'object') void loadCards();
  });
  signal.addEventListener('abort', prompts.subscribe(preload));
}
