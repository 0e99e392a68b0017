import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Watched } from '../live/use-view.ts';
import { Trouble } from '../status/section.tsx';

const NEAR_END_PIXELS = 24;

type Props = {
  /** Changes when steps are put in front of those on screen. */
  beginning: unknown;
  watched: Watched<unknown>;
  /** Nothing until there is a run to show. */
  children: ComponentChildren;
};

/** Follows the end of a run, unless the user has scrolled up to read. */
export function Scroller({ beginning, watched, children }: Props): VNode {
  const box = useRef<HTMLElement>(null);
  const shown = useRef(beginning);
  // Measured while the old steps are still on screen: a scroll event would tell of the user's move a frame late.
  const before = box.current;
  const fromEnd = before ? before.scrollHeight - before.scrollTop - before.clientHeight : 0;

  useLayoutEffect(() => {
    const element = box.current;
    const following = fromEnd < NEAR_END_PIXELS;
    if (element && (following || shown.current !== beginning)) {
      element.scrollTop = element.scrollHeight - element.clientHeight - (following ? 0 : fromEnd);
    }
    shown.current = beginning;
  });

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it.
    <section class="body run" ref={box} aria-label="Steps" aria-busy={watched.loading} tabIndex={0}>
      {children || (!watched.problem && <p class="muted">{watched.refusal ?? 'Loading…'}</p>)}
      <Trouble watched={watched} />
    </section>
  );
}
