import type { Step } from '../stack/model/script.ts';
import { poll } from './poll.ts';

export type Gateway = { request<Result>(method: string, params?: object): Promise<Result> };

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
    await poll(runs).toBe(before + 1);
  };
  return { id, start, runToEnd };
}

export async function untilIdle(gateway: Gateway, sessionKey: string): Promise<void> {
  const read = () =>
    gateway.request<{ sessionInfo: { hasActiveRun: boolean } }>('chat.history', { sessionKey, limit: 1 });
  await poll(async () => (await read()).sessionInfo.hasActiveRun).toBe(false);
}

type Task = { id: string; kind: string; status: string; childSessionKey?: string };

export async function tasksOf(gateway: Gateway, sessionKey: string): Promise<Task[]> {
  return (await gateway.request<{ tasks: Task[] }>('tasks.list', { sessionKey })).tasks;
}
