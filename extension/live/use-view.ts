import { signal } from '@preact/signals';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Topic, Views } from '../../server/routes/live-messages.ts';
import { connection, NOT_CONNECTED, watch } from './socket.ts';

export type Watched<View> = {
  /** The last known one, until a fresh one arrives. */
  view: View | undefined;
  loading: boolean;
  problem: string | undefined;
  refusal: string | undefined;
  retry(): void;
};

type Heard<View> = { key: string; view?: View; problem?: string; refusal?: string };

const MOST_REMEMBERED = 60;
const remembered = new Map<string, unknown>();

export const refreshedAt = signal<number | undefined>();

/** Watches a topic while the component is on screen. With `join`, each view is a change to the one before. */
export function useView<Name extends Topic['name']>(
  topic: (Topic & { name: Name }) | undefined,
  join?: (before: Views[Name] | undefined, change: Views[Name]) => Views[Name],
): Watched<Views[Name]> {
  const key = JSON.stringify(topic) ?? '';
  const [heard, setHeard] = useState<Heard<Views[Name]>>();
  const [attempt, setAttempt] = useState(0);

  // An ordinary effect would wait for the next frame before asking.
  useLayoutEffect(() => {
    if (!topic) return undefined;
    let view = remembered.get(key) as Views[Name] | undefined;
    return watch(topic, (message) => {
      if (message.type === 'view') {
        const sent = message.view as Views[Name];
        view = join ? join(view, sent) : sent;
        refreshedAt.value = Date.now();
      } else if (message.type === 'refused') view = undefined;
      remembered.delete(key);
      if (view && !join) remembered.set(key, view);
      for (const old of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(old);
      const text = 'text' in message ? message.text : undefined;
      setHeard({ key, view, [message.type === 'refused' ? 'refusal' : 'problem']: text });
    });
  }, [key, attempt]);

  const current = heard?.key === key ? heard : undefined;
  const lost = topic && !current && connection.value === 'lost';
  return {
    view: current ? current.view : (remembered.get(key) as Views[Name] | undefined),
    loading: topic !== undefined && !current && !lost,
    problem: lost ? NOT_CONNECTED : current?.problem,
    refusal: current?.refusal,
    retry() {
      setHeard(undefined);
      setAttempt(attempt + 1);
    },
  };
}
