import { readFileSync } from 'node:fs';
import type { CDPSession } from '@playwright/test';
import type { ServiceName } from '../stack/stack.ts';
import type { StackHandle } from '../support/stack.ts';
import type { Row } from './results.ts';

const COLUMNS = Object.entries({ server: 'CPU: Claw', owui: 'CPU: Open WebUI', gateway: 'CPU: Gateway' });
const MS_PER_TICK = 10;

/** From Linux's `/proc`. */
function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' ') ?? [];
  return (Number(fields[11]) + Number(fields[12])) * MS_PER_TICK;
}

/** How long a process's main thread has had work and no core. */
const queuedMs = (pid: number): number => Number(readFileSync(`/proc/${pid}/schedstat`, 'utf8').split(' ')[1]) / 1e6;

/** How long each wait took, and how much CPU each service used meanwhile, which says whose time it is. */
export class Ledger {
  readonly rows: Row[] = [];
  readonly #stack: StackHandle;
  readonly #browser: CDPSession | undefined;

  constructor(stack: StackHandle, browser?: CDPSession) {
    this.#stack = stack;
    this.#browser = browser;
  }

  /** `wait` may start our server. Where it runs a command of its own instead, that command's CPU is in no column. */
  async time<Result>(what: string, wait: () => Promise<Result>): Promise<Result> {
    const before = await this.#cpu();
    const began = performance.now();
    const result = await wait();
    this.#add(what, 'Wait', performance.now() - began);
    const after = await this.#cpu();
    for (const [column, used] of after) this.#add(what, column, used - (before.get(column) ?? 0));
    return result;
  }

  /** Of the services that are running. */
  async #cpu(): Promise<Map<string, number>> {
    const used = new Map<string, number>();
    for (const [name, column] of COLUMNS) {
      const pid = await this.#stack.pid(name as ServiceName);
      if (pid) used.set(column, cpuMs(pid));
      if (pid && name === 'gateway') used.set('Gateway without a core', queuedMs(pid));
    }
    const { processInfo = [] } = (await this.#browser?.send('SystemInfo.getProcessInfo')) ?? {};
    for (const { cpuTime } of processInfo) used.set('CPU: browser', (used.get('CPU: browser') ?? 0) + cpuTime * 1000);
    return used;
  }

  #add(what: string, column: string, value: number): void {
    const row = this.rows.find((known) => known.what === what) ?? { what, samples: {} };
    if (!this.rows.includes(row)) this.rows.push(row);
    row.samples[column] = [...(row.samples[column] ?? []), value];
  }
}
