import type { SessionRow } from '../../gateway/session-row.ts';
import { type RateLimits, rateLimitsOf } from '../../gateway/usage.ts';
import { reasonOf } from '../../log.ts';
import { formatTokens } from '../../reply/numbers.ts';
import type { ChatContext } from '../context.ts';
import type { SavedReply } from '../live-reply.ts';

type Window = RateLimits['windows'][number];
export type Standing = { used?: number; window?: number; goal?: SessionRow['goal']; limits?: Window[] };

const GOAL_STATES = new Map([
  ['active', 'Pursuing goal'],
  ['paused', 'Goal paused'],
  ['blocked', 'Goal blocked'],
  ['usage_limited', 'Goal hit a usage limit'],
  ['budget_limited', 'Goal unmet'],
  ['complete', 'Goal achieved'],
]);

function goalRow({ status, tokensUsed, tokenBudget }: NonNullable<Standing['goal']>): string {
  const spent = tokenBudget ? [tokensUsed ?? 0, tokenBudget] : tokensUsed ? [tokensUsed] : [];
  const amounts = spent.map(formatTokens).join('/');
  return `🎯 ${GOAL_STATES.get(status) ?? `Goal ${status}`}${amounts && ` (${amounts})`}`;
}

function contextRow(used: number, window: number | undefined): string {
  const share = window ? `/${formatTokens(window)} (${((used / window) * 100).toFixed(1)}%)` : '';
  return `🧠 ${formatTokens(used)}${share}`;
}

const leftOf = ({ label, usedPercent }: Window): string =>
  `⏱ ${label} ${Math.round(Math.min(Math.max(100 - usedPercent, 0), 100))}% left`;

function timeSpan(milliseconds: number): string {
  const minutes = Math.ceil(milliseconds / 60_000);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)}d${hours % 24}h`;
  return hours > 0 ? `${hours}h${minutes % 60}m` : `${minutes}m`;
}

/** Open WebUI shows only the last row until it is clicked, so that one is the summary. */
export function usageRows({ used, window, goal, limits = [] }: Standing, now: number): string[] {
  const resets = limits.flatMap((limit) =>
    limit.resetAt && limit.resetAt > now ? `${leftOf(limit)} (resets in ${timeSpan(limit.resetAt - now)})` : [],
  );
  const summary = [...(used ? [contextRow(used, window)] : []), ...limits.slice(0, 1).map(leftOf)].join(' · ');
  return [...(goal ? [goalRow(goal)] : []), ...resets, ...(summary ? [summary] : [])];
}

/** `rows` gives what is known so far, which from the start is the context. `complete` never rejects. */
export function readUsage(
  { link, sessions, catalog, chatStore, log }: ChatContext,
  { sessionKey, reply, turn, model }: SavedReply,
): { rows(): string[]; complete: Promise<unknown> } {
  const standing: Standing = {
    used: reply.usage?.contextTokens,
    window: catalog.resolve(turn?.modelId ?? model).contextWindow,
  };
  const without = (error: unknown): undefined => void log.debug(`Could not read the usage: ${reasonOf(error)}`);
  const provider = sessions.describe(sessionKey).then((row) => {
    // A slash command calls no model, and leaves the context as it was.
    standing.used ??= row?.totalTokens;
    standing.window = row?.contextTokens ?? standing.window;
    standing.goal = row?.goal;
    return row?.modelProvider;
  }, without);
  // Rate limits are those of the owners' account.
  const reading = chatStore.isGuests(sessionKey) ? Promise.resolve(undefined) : rateLimitsOf(link, provider);
  const limits = reading.then((reported) => {
    standing.limits = reported?.windows;
  }, without);
  const endedAt = Date.now();
  return { rows: () => usageRows(standing, endedAt), complete: Promise.all([provider, limits]) };
}
