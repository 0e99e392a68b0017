import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../bin/launcher/paths.js';

/** One line of a table: what was timed, and the samples of each contender or size. */
export type Row = { what: string; unit?: string; samples: Record<string, number[]> };

export const resultsDir = join(root, 'test-results/bench');

/** How many samples each figure gets, unless `CLAW_BENCH_ROUNDS` says otherwise. */
export const rounds = (usual: number): number => Number(process.env.CLAW_BENCH_ROUNDS) || usual;

export function quantile(samples: readonly number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  const place = (sorted.length - 1) * share;
  const [below = Number.NaN, above = below] = sorted.slice(Math.floor(place));
  return below + (above - below) * (place % 1);
}

export const median = (samples: readonly number[]): number => quantile(samples, 0.5);

const rounded = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: value < 10 ? 2 : 0 });

/** The median, with the middle half of the samples. */
export function figure(samples: readonly number[]): string {
  const spread = ` (${rounded(quantile(samples, 0.25))}–${rounded(quantile(samples, 0.75))})`;
  return rounded(median(samples)) + (samples.length > 1 ? spread : '');
}

/** Prints the rows as a Markdown table, and keeps their samples under that name. */
export function report(name: string, rows: Row[]): void {
  mkdirSync(resultsDir, { recursive: true });
  writeFileSync(join(resultsDir, `${name}.json`), JSON.stringify(rows));
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row.samples)))];
  const lines = rows.map(({ what, unit = 'ms', samples }) => [
    `${what}, ${unit}`,
    ...columns.map((column) => (samples[column] ? figure(samples[column]) : '')),
  ]);
  const table = [[name, ...columns], ['---', ...columns.map(() => '---')], ...lines];
  console.log(`\n${table.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}
