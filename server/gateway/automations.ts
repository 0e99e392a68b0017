import { z } from 'zod';
import { lenient, maybeFlag, maybeNumber, maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';

export type Automation = {
  id: string;
  name: string;
  /** The session that it runs in or reports to. */
  sessionKey: string | undefined;
  paused: boolean;
  runningSince: number | undefined;
  nextRunAt: number | undefined;
  lastRunAt: number | undefined;
  /** Set while its last run is a failed one. */
  failure: { error: string | undefined; times: number } | undefined;
};

type Link = Pick<GatewayLink, 'request'>;

const SESSION_TARGET = 'session:';
const PAGE = 200;

const jobSchema = z
  .object({
    id: z.string(),
    name: maybeText,
    displayName: maybeText,
    enabled: maybeFlag,
    sessionTarget: z.string().catch(''),
    sessionKey: maybeText,
    state: lenient(
      z.object({
        runningAtMs: maybeNumber,
        nextRunAtMs: maybeNumber,
        lastRunAtMs: maybeNumber,
        lastRunStatus: maybeText,
        lastError: maybeText,
        consecutiveErrors: maybeNumber,
      }),
    ),
  })
  .transform(({ id, name, displayName, enabled, sessionTarget, sessionKey, state }): Automation => {
    const named = sessionTarget.startsWith(SESSION_TARGET) ? sessionTarget.slice(SESSION_TARGET.length) : undefined;
    return {
      id,
      name: displayName ?? name ?? 'Automation',
      sessionKey: (sessionTarget === 'current' ? sessionKey : named)?.toLowerCase(),
      paused: enabled === false,
      runningSince: state?.runningAtMs,
      nextRunAt: enabled === false ? undefined : state?.nextRunAtMs,
      lastRunAt: state?.lastRunAtMs,
      failure:
        state?.lastRunStatus === 'error' ? { error: state.lastError, times: state.consecutiveErrors || 1 } : undefined,
    };
  });

const pageSchema = z.object({ jobs: z.array(jobSchema), hasMore: maybeFlag });
const pushSchema = z.object({ action: z.string(), job: jobSchema });

/** The Gateway lists everyone's automations, and cannot filter them by session. */
export async function automationsOf(link: Link, sessionKey: string): Promise<Automation[]> {
  const found: Automation[] = [];
  for (let offset = 0; ; offset += PAGE) {
    const params = { includeDisabled: true, includeDeliveryPreviews: false, limit: PAGE, offset };
    const { jobs, hasMore } = await link.request('cron.list', params, pageSchema);
    found.push(...jobs.filter((job) => job.sessionKey === sessionKey.toLowerCase()));
    if (!hasMore) return found;
  }
}

export const readAutomation = (link: Link, id: string): Promise<Automation> =>
  link.request('cron.get', { id }, jobSchema);

export function parseAutomationPush(
  event: string,
  payload: unknown,
): { automation: Automation; removed: boolean } | undefined {
  const push = event === 'cron' ? pushSchema.safeParse(payload).data : undefined;
  return push && { automation: push.job, removed: push.action === 'removed' };
}

export async function runAutomation(link: Link, id: string): Promise<void> {
  const schema = z.object({ ok: maybeFlag, ran: maybeFlag, reason: maybeText });
  const { ok, ran, reason } = await link.request('cron.run', { id, mode: 'force' }, schema);
  if (ok === false || ran === false) throw new Error(`The Gateway did not run it: ${reason ?? 'no reason given'}.`);
}

export async function pauseAutomation(link: Link, id: string, paused: boolean): Promise<void> {
  await link.request('cron.update', { id, patch: { enabled: !paused } }, z.unknown());
}

export async function removeAutomation(link: Link, id: string): Promise<void> {
  await link.request('cron.remove', { id }, z.unknown());
}
