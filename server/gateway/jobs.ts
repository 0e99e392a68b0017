import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { lenient, maybeFlag, maybeNumber, maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';

/** A command or a media job that goes on outside a reply. */
export type Job = {
  id: string;
  sessionKey: string;
  kind: 'command' | 'image' | 'music' | 'video';
  /** The whole command, or what the media job was asked for. */
  subject: string;
  /** As the `exec` result names a command's process. */
  processId: string | undefined;
  state: 'running' | 'done' | 'failed' | 'stopped';
  startedAt: number | undefined;
  endedAt: number | undefined;
  /** The exit code, signal or error of a job that did not simply finish. */
  ending: string | undefined;
  lastLine: string | undefined;
  stoppable: boolean;
};

type Link = Pick<GatewayLink, 'request' | 'offers'>;

const MOST_TASKS = 200;
const KINDS = new Map<string | undefined, Job['kind']>([
  ['exec', 'command'],
  ['image_generation', 'image'],
  ['music_generation', 'music'],
  ['video_generation', 'video'],
]);
const STATES = new Map<string, Job['state']>([
  ['queued', 'running'],
  ['running', 'running'],
  ['completed', 'done'],
  ['cancelled', 'stopped'],
  ['killed', 'stopped'],
]);

function lastLineOf(output: string | undefined): string | undefined {
  return stripVTControlCharacters(output ?? '')
    .split(/[\r\n]/)
    .findLast((line) => line.trim())
    ?.trim();
}

/** OpenClaw 2026.9 lists tasks. */
const taskSchema = z
  .object({
    id: z.string(),
    kind: maybeText,
    status: z.string(),
    title: maybeText,
    sessionKey: z.string().catch(''),
    sourceId: maybeText,
    startedAt: maybeNumber,
    endedAt: maybeNumber,
    error: maybeText,
  })
  .transform(({ id, status, title, sessionKey, sourceId, startedAt, endedAt, error, ...task }): Job | undefined => {
    const kind = KINDS.get(task.kind);
    const state = STATES.get(status) ?? 'failed';
    const exitCode = /exit code (\d+)/.exec(error ?? '')?.[1];
    return (
      kind && {
        id,
        sessionKey,
        kind,
        subject: title ?? '',
        processId: sourceId,
        state,
        startedAt,
        endedAt,
        ending: exitCode ? `exit ${exitCode}` : error,
        lastLine: undefined,
        stoppable: state === 'running',
      }
    );
  });

/** OpenClaw 2026.10 lists processes. */
const processSchema = z.object({
  processId: z.string(),
  name: maybeText,
  status: z.string(),
  startedAt: maybeNumber,
  endedAt: maybeNumber,
  exitCode: maybeNumber,
  exitSignal: lenient(z.union([z.string(), z.number()])),
  tail: maybeText,
});

function jobOfProcess(sessionKey: string, process: z.infer<typeof processSchema>): Job {
  const { processId, name, status, startedAt, endedAt, exitCode, exitSignal, tail } = process;
  const reported = STATES.get(status) ?? 'failed';
  const signal = typeof exitSignal === 'number' && exitSignal > 0 ? `signal ${exitSignal}` : exitSignal || undefined;
  return {
    id: processId,
    sessionKey,
    kind: 'command',
    subject: name ?? '',
    processId,
    // 2026.10.5 says `completed` whatever the exit code.
    state: reported === 'done' && exitCode ? 'failed' : reported,
    startedAt,
    endedAt,
    ending: signal?.toString() ?? (exitCode ? `exit ${exitCode}` : undefined),
    lastLine: lastLineOf(tail),
    stoppable: false,
  };
}

/** Only the task list pushes its changes. */
export const pushesJobs = (link: Link): boolean => link.offers('tasks.list');

/** Undefined on a Gateway that has neither list. */
export async function jobsOf(link: Link & Pick<GatewayLink, 'state'>, sessionKey: string): Promise<Job[] | undefined> {
  if (link.offers('sessions.processes.list') && !pushesJobs(link)) {
    const schema = z.object({ processes: z.array(processSchema) });
    const { processes } = await link.request('sessions.processes.list', { key: sessionKey }, schema);
    return processes.map((process) => jobOfProcess(sessionKey, process));
  }
  if (link.state.up && !pushesJobs(link)) return undefined;
  const schema = z.object({ tasks: z.array(lenient(taskSchema)) });
  const { tasks } = await link.request('tasks.list', { sessionKey, limit: MOST_TASKS }, schema);
  return tasks.filter((job) => job !== undefined);
}

const pushSchema = z.object({ task: taskSchema });

export function parseJobPush(event: string, payload: unknown): Job | undefined {
  return event === 'task' ? pushSchema.safeParse(payload).data?.task : undefined;
}

export async function stopJob(link: Link, taskId: string): Promise<void> {
  const schema = z.object({ cancelled: maybeFlag, reason: maybeText });
  const { cancelled, reason } = await link.request('tasks.cancel', { taskId }, schema);
  if (!cancelled) throw new Error(reason ?? 'The Gateway did not stop it.');
}
