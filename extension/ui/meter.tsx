import type { VNode } from 'preact';
import type { ContextView } from '../../server/routes/live-messages.ts';
import { percent } from './format.ts';

export function toneOf(share: number): 'green' | 'amber' | 'red' {
  // By the percentage that is shown, so that the number and the colour agree.
  const shown = Math.round(share * 100);
  if (shown >= 85) return 'red';
  return shown >= 60 ? 'amber' : 'green';
}

export function shareUsed(context: ContextView | undefined): number | undefined {
  return context?.window && context.used !== undefined ? context.used / context.window : undefined;
}

export function Meter({ label, share }: { label: string; share: number }): VNode {
  const filled = Math.min(Math.max(Math.round(share * 100), 0), 100);
  return (
    // biome-ignore lint/a11y/useSemanticElements: a <meter> cannot be styled alike in all browsers.
    <div class="meter" role="meter" aria-label={label} aria-valuenow={filled} aria-valuetext={percent(share)}>
      <div class={toneOf(share)} style={{ width: `${filled}%` }} />
    </div>
  );
}
