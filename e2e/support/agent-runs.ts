import { expect } from '@playwright/test';
import type { Step } from '../stack/model/script.ts';

export type Gateway = { request<Result>(method: string, params?: object): Promise<Result> };

/** Left to itself, a poll slows to one look a second. */
const OFTEN = { intervals: [100, 250] };

export const exec = (command: string, more = {}): Step => ({ tools: [{ name: 'exec', args: { command, ...more } }] });

export const spawn = (task: string, more = {}): Step => ({
  tools: [{ name: 'sessions_spawn', args: { task, ...more } }],
});

/** The Gateway's words when it hands a sub-agent's result to its parent. */
export const announcement = 'A background task completed';

/** An automation that runs only when told to. With the target `current`, it runs elsewhere and delivers its result. */
export async function addAutomation(
  gateway: Gateway,
  sessionKey: string,
  message: string,
  target = `session:${sessionKey}`,
) {
  const { id } = await gateway.request<{ id: string }>('cron.add', {
    name: 'Reminder',
    agentId: 'main',
    sessionKey,
    sessionTarget: target,
    schedule: { kind: 'every', everyMs: 86_400_000 },
    wakeMode: 'now',
    delivery: { mode: target === 'current' ? 'announce' : 'none' },
    payload: { kind: 'agentTurn', message },
  });
  const runs = async () => (await gateway.request<{ entries: unknown[] }>('cron.runs', { id })).entries.length;
  const start = () => gateway.request('cron.run', { id, mode: 'force' });
  const runToEnd = async () => {
    const before = await runs();
    await start();
    await expect.poll(runs, OFTEN).toBe(before + 1);
  };
  return { id, start, runToEnd };
}

export async function untilIdle(gateway: Gateway, sessionKey: string): Promise<void> {
  const read = () =>
    gateway.request<{ sessionInfo: { hasActiveRun: boolean } }>('chat.history', { sessionKey, limit: 1 });
  await expect.poll(async () => (await read()).sessionInfo.hasActiveRun, OFTEN).toBe(false);
}
