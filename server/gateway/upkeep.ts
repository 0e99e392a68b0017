import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { maybeFlag, maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';

type Link = Pick<GatewayLink, 'request'>;

/** As long as `openclaw sessions compact` waits. */
export const COMPACT_SECONDS = 180;

/** The Gateway's reason if it did not compact. */
export async function compactSession(link: Link, key: string): Promise<string | undefined> {
  const schema = z.object({ compacted: maybeFlag, reason: maybeText });
  // The caller keeps the time: compaction goes on whether or not anyone waits for it.
  const { compacted, reason } = await link.request('sessions.compact', { key }, schema, { timeoutMs: null });
  return compacted ? undefined : (reason ?? 'The Gateway gave no reason.');
}

export type GoalChange = 'pause' | 'resume' | 'clear';

export async function changeGoal(link: Link, sessionKey: string, goalId: string, change: GoalChange): Promise<void> {
  const params = { sessionKey, goalId, operationId: randomUUID(), issuedAtMs: Date.now() };
  if (change === 'clear') await link.request('sessions.goal.clear', params, z.unknown());
  else await link.request('sessions.goal.update', { ...params, action: change }, z.unknown());
}
