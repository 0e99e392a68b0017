import type { Browser, Page } from '@playwright/test';
import { PHONE } from '../status/claw-page.ts';
import { type Link, slowly } from './slow-link.ts';

export type Device = { name: string; viewport: { width: number; height: number }; slowdown: number; link?: Link };

export const desktop: Device = { name: 'desktop', viewport: { width: 1280, height: 800 }, slowdown: 1 };
export const phone: Device = {
  name: 'phone',
  viewport: PHONE,
  slowdown: 4,
  link: { roundTripMs: 60, downBytesPerMs: 4000, upBytesPerMs: 1000 },
};
export const devices = [desktop, phone];

export type Tab = {
  page: Page;
  /** Slowing a processor keeps it busy, so only the tab that is being timed is slowed. */
  atDeviceSpeed<Result>(work: () => Promise<Result>): Promise<Result>;
};

/** A browser profile of its own, which reaches `url` over the device's link. */
export async function openTab(browser: Browser, device: Device, url: string, token?: string): Promise<Tab> {
  const origin = device.link ? await slowly(url, device.link) : url;
  const localStorage = token ? [{ name: 'token', value: token }] : [];
  const context = await browser.newContext({
    baseURL: origin,
    viewport: device.viewport,
    storageState: { cookies: [], origins: [{ origin, localStorage }] },
  });
  if (token) await context.addCookies([{ name: 'token', value: token, url: origin }]);
  const page = await context.newPage();
  const devTools = await context.newCDPSession(page);
  const slowBy = (rate: number) => devTools.send('Emulation.setCPUThrottlingRate', { rate });
  return {
    page,
    async atDeviceSpeed(work) {
      await slowBy(device.slowdown);
      return work().finally(() => slowBy(1));
    },
  };
}
