import { expect, test } from '@playwright/test';
import { cpuPerDelta, cpuPerTurn, streamAtOnce } from './load/loads.ts';
import { BARE_RELAY, CLAW, Rig } from './load/rig.ts';
import { median, quantile, type Row, report, rounds } from './results.ts';

type Figures = Record<string, number>;

/** Takes turns between the contenders. A figure's name ends with its unit, after a comma. */
async function compare(
  rigs: Record<string, Rig>,
  count: number,
  measure: (rig: Rig) => Promise<Figures>,
): Promise<Row[]> {
  const rows = new Map<string, Row>();
  for (let round = 0; round < count; round += 1) {
    for (const [column, rig] of Object.entries(rigs)) {
      for (const [name, value] of Object.entries(await measure(rig))) {
        const [what = '', unit] = name.split(/, (?=[^,]*$)/);
        const { samples } = rows.get(name) ?? { samples: {} as Row['samples'] };
        rows.set(name, { what, unit, samples: { ...samples, [column]: [...(samples[column] ?? []), value] } });
      }
      expect(rig.complaints).toEqual([]);
    }
  }
  return [...rows.values()];
}

async function starting(rig: Rig): Promise<Figures> {
  const { listening, ready } = await rig.restart();
  const { residentMb } = await rig.usage();
  return { 'Spawn to listening, ms': listening, 'Spawn to ready, ms': ready, 'Resident when idle, MB': residentMb };
}

test('starting, and streaming', async () => {
  await using claw = await Rig.start(CLAW);
  await using relay = await Rig.start(BARE_RELAY);
  const rigs = { Claw: claw, 'Bare relay': relay };
  const starts = await compare(rigs, rounds(5), starting);

  // No round is left out as a warm-up.
  const atOnce = await compare(rigs, rounds(3), async (rig) => {
    const { delays, residentMb } = await streamAtOnce(rig, 200, 4);
    return {
      'Delay of a delta with 200 replies, median, ms': median(delays),
      'Delay of a delta with 200 replies, 99th percentile, ms': quantile(delays, 0.99),
      'Resident with 200 replies, MB': residentMb,
    };
  });
  const lengths = await compare(rigs, rounds(5), async (rig) => ({
    'CPU for a delta in a short reply, ms': await cpuPerDelta(rig, 100, 200),
    'CPU for a delta after 1 MB in 200 tool cards, ms': await cpuPerDelta(rig, 100, 200, 200),
    'CPU for a delta in a 100 KB text, ms': await cpuPerDelta(rig, 100_000, 100),
    'CPU for a delta in a 1 MB text, ms': await cpuPerDelta(rig, 1_000_000, 40),
  }));
  report('server', [...starts, ...atOnce, ...lengths]);
});

test('a store that grows', async () => {
  await using full = await Rig.start(CLAW);
  const heap: Row['samples'] = {};
  const resident: Row['samples'] = {};
  let done = 0;
  for (const turns of [1000, 2500, 5000, 10_000]) {
    await cpuPerTurn(full, turns - done);
    done = turns;
    const { heapMb, residentMb } = await full.usage('collect');
    heap[`${turns.toLocaleString('en')} turns`] = [heapMb];
    resident[`${turns.toLocaleString('en')} turns`] = [residentMb];
  }
  report('server-memory', [
    { what: 'Heap after a collection', unit: 'MB', samples: heap },
    { what: 'Resident', unit: 'MB', samples: resident },
  ]);

  await using empty = await Rig.start(CLAW);
  const rigs = { 'Empty store': empty, '10,000 chats': full };
  const starts = await compare(rigs, rounds(3), starting);
  // Both processes are new, so their code is equally cold.
  const turns = await compare(rigs, rounds(7), async (rig) => ({ 'CPU for a turn, ms': await cpuPerTurn(rig, 50) }));
  report('server-store', [...starts, ...turns]);
});
