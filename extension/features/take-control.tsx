import type { VNode } from 'preact';
import { composer } from '../host/anchors.ts';
import { mount, styleSheet } from '../host/mount.tsx';
import { observe, onPageChange } from '../host/observe.ts';
import { chat } from '../live/state.ts';
import css from './take-control.css?inline';

const sheet = styleSheet(css);

function TakeControlBar(): VNode | null {
  const url = chat.value?.takeControlUrl;
  if (!url) return null;
  return (
    <div class="take-control">
      <span>The agent may need you to step in.</span>
      <a class="pill primary" href={url} target="_blank" rel="noopener noreferrer">
        Take control
      </a>
    </div>
  );
}

export function takeControl(signal: AbortSignal): void {
  observe(
    () => [composer()],
    signal,
    (box, mounted) => box.before(mount(<TakeControlBar />, mounted, sheet)),
  );
  // The title marks the link for page.css, which knows this wording too. It is also its tooltip.
  onPageChange(signal, () => {
    for (const link of document.querySelectorAll('a[title="claw-take-control"]')) {
      link.setAttribute('title', 'Take control in a new tab');
    }
  });
}
