import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Watched } from '../live/use-view.ts';
import { Problem } from '../ui/actions.tsx';
import { whole } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';

/** Undefined for a chat that has no session yet, of which there is nothing to ask. */
export type SectionProps = { chatId: string | undefined };

export type Fold = { open: boolean; toggle(): void };

/** Opens by itself when something runs, and stays open when that ends. After a tap it stays as the user left it. */
export function useFold(running: boolean): Fold {
  const [chosen, choose] = useState<boolean>();
  if (running && chosen === undefined) choose(true);
  const open = chosen ?? running;
  return { open, toggle: () => choose(!open) };
}

export function Trouble({ watched }: { watched: Pick<Watched<unknown>, 'problem' | 'retry'> }): VNode | null {
  if (!watched.problem) return null;
  return (
    <div class="trouble">
      <Problem text={watched.problem} />
      <button type="button" class="pill" onClick={watched.retry}>
        Retry
      </button>
    </div>
  );
}

type Props = {
  title: string;
  watched: Watched<unknown>;
  /** Shown once it is known that there is nothing else to show. */
  empty: string;
  /** The title then carries `count`, and a tap on it folds the section. */
  fold?: Fold;
  count?: string | number | undefined;
  children: ComponentChildren;
};

export function Section({ title, watched, empty, fold, count, children }: Props): VNode {
  const { loading, problem, refusal } = watched;
  const counted = count === undefined ? title : `${title} (${typeof count === 'number' ? whole(count) : count})`;
  const standIn = loading ? 'Loading…' : !problem && (refusal ?? empty);
  return (
    <section aria-label={title} aria-busy={loading}>
      <h3>
        {fold ? (
          <button type="button" aria-expanded={fold.open} onClick={fold.toggle}>
            {counted}
            {loading && <Icon name="running" />}
            <Icon name="next" />
          </button>
        ) : (
          title
        )}
      </h3>
      {fold?.open !== false && (children || (standIn && <p class="muted">{standIn}</p>))}
      <Trouble watched={watched} />
    </section>
  );
}
