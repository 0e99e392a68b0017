import type { Page } from '@playwright/test';

const METRICS = {
  All: 'TaskDuration',
  Script: 'ScriptDuration',
  Style: 'RecalcStyleDuration',
  Layout: 'LayoutDuration',
};

export type PageTimes = Record<keyof typeof METRICS, number>;

/** Measures the processor time of a page's main thread in ms, which waiting and other processes do not add to. */
export async function pageMeter(page: Page): Promise<(work: () => Promise<unknown>) => Promise<PageTimes>> {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
  const read = async () => {
    const { metrics } = await devTools.send('Performance.getMetrics');
    return Object.fromEntries(metrics.map(({ name, value }) => [name, value * 1000]));
  };
  return async (work) => {
    const before = await read();
    await work();
    const after = await read();
    const spent = Object.entries(METRICS).map(([part, metric]) => [part, after[metric] - before[metric]]);
    return Object.fromEntries(spent);
  };
}

/** The percentage of a page's busy time that a profile finds in our script, or in what it calls. */
export async function ourShare(page: Page, work: () => Promise<unknown>): Promise<number> {
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Profiler.enable');
  await devTools.send('Profiler.setSamplingInterval', { interval: 200 });
  await devTools.send('Profiler.start');
  await work();
  const { nodes, samples = [] } = (await devTools.send('Profiler.stop')).profile;
  await devTools.detach();
  const ours = new Set<number>();
  // Callers are listed first.
  for (const { id, callFrame, children = [] } of nodes) {
    if (ours.has(id) || callFrame.url.includes('/claw/')) for (const node of [id, ...children]) ours.add(node);
  }
  const idle = nodes.find(({ callFrame }) => callFrame.functionName === '(idle)')?.id;
  const busy = samples.filter((id) => id !== idle);
  return (100 * busy.filter((id) => ours.has(id)).length) / busy.length;
}
