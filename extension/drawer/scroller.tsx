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

const endOf = ({ scrollHeight, clientHeight }: Element): number => scrollHeight - clientHeight;

/** Follows the end of a run, unless the user has scrolled up to read. */
export function Scroller({ beginning, watched, children }: Props): VNode {
  const box = useRef<HTMLElement>(null);
  const shown = useRef(beginning);
  const lastEnd = useRef(0);
  // Measured while the old steps are still on screen: a scroll event would tell of the user's move a frame late.
  const before = box.current;
  const fromEnd = before ? endOf(before) - before.scrollTop : 0;

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    lastEnd.current = endOf(element);
    if (fromEnd < NEAR_END_PIXELS) element.scrollTop = lastEnd.current;
    else if (shown.current !== beginning) element.scrollTop = lastEnd.current - fromEnd;
    shown.current = beginning;
  });

  // A phone's keyboard, a rotation and a taller header each move the end, which must not pass for scrolling up.
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const observer = new ResizeObserver(() => {
      const following = lastEnd.current - element.scrollTop < NEAR_END_PIXELS;
      lastEnd.current = endOf(element);
      if (following) element.scrollTop = lastEnd.current;
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it.
    <section class="body run" ref={box} aria-label="Steps" aria-busy={watched.loading} tabIndex={0}>
      {children || (!watched.problem && <p class="muted">{watched.refusal ?? 'Loading…'}</p>)}
      <Trouble watched={watched} />
    </section>
  );
}
