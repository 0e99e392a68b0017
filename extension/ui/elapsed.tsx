import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { duration } from './format.ts';

let ticker: ReturnType<typeof setInterval> | undefined;
/** Ticks only while something on screen reads it. */
const seconds = signal(0, {
  watched() {
    ticker = setInterval(() => seconds.value++, 1000);
  },
  unwatched: () => clearInterval(ticker),
});

type Props = { running: boolean; startedAt: number | undefined; endedAt?: number | undefined };

export function Elapsed({ running, startedAt, endedAt }: Props): VNode | null {
  if (running) void seconds.value;
  const end = running ? Date.now() : endedAt;
  return startedAt && end ? <bdi class="time">{duration(end - startedAt)}</bdi> : null;
}
