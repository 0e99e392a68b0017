import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** The first two lines, and on request all of it in a box of its own. */
export function Task({ task }: { task: string }): VNode {
  const box = useRef<HTMLParagraphElement>(null);
  const [whole, setWhole] = useState(false);
  const [cut, setCut] = useState(false);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element || whole) return undefined;
    element.scrollTop = 0;
    // Its size is known only once the dialog around it is showing, and changes with the window's.
    const measure = (): void => setCut(element.scrollHeight > element.clientHeight + 1);
    // The button resizes the steps below, and a browser reports an error if an observer's own callback does that.
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(element);
    return () => observer.disconnect();
  }, [task, whole]);

  return (
    <div>
      <p ref={box} class={whole ? 'task whole' : 'task'} dir="auto" tabIndex={whole ? 0 : undefined}>
        {task}
      </p>
      {cut && (
        <button type="button" class="text-link" aria-expanded={whole} onClick={() => setWhole(!whole)}>
          {whole ? 'Show less' : 'Show all'}
        </button>
      )}
    </div>
  );
}
