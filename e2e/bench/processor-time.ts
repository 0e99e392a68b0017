import { readdirSync, readFileSync } from 'node:fs';

const NANOSECONDS_PER_MS = 1e6;

/** How long a process's threads have run, and how long its main thread has waited for a core, in ms. Linux only. */
export function processorTime(pid: number): { ran: number; waited: number } {
  const timesOf = (thread: string | number) =>
    readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8')
      .split(' ')
      .map((nanoseconds) => Number(nanoseconds) / NANOSECONDS_PER_MS);
  const ran = readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + timesOf(thread)[0], 0);
  return { ran, waited: timesOf(pid)[1] };
}
