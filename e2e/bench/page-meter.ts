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
