import { z } from 'zod';
import { lenient, maybeFlag, maybeNumber, maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';

const windowSchema = z.object({ label: z.string(), usedPercent: z.number(), resetAt: maybeNumber });

/** A balance or a spend has an `amount`; a budget has `used` and `limit`. */
const billingSchema = z.object({
  type: z.string(),
  label: maybeText,
  unit: z.string().catch(''),
  amount: maybeNumber,
  used: maybeNumber,
  limit: maybeNumber,
  period: maybeText,
});

const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z
    .array(lenient(item))
    .transform((items) => items.filter((entry) => entry !== undefined))
    .catch([]);

const providerSchema = z.object({
  provider: z.string(),
  displayName: maybeText,
  plan: maybeText,
  summary: maybeText,
  error: maybeText,
  stale: maybeFlag,
  windows: listOf(windowSchema),
  billing: listOf(billingSchema),
});

export type RateLimits = z.infer<typeof providerSchema>;

type Link = Pick<GatewayLink, 'request' | 'offers'>;

const CLI_USAGE_METHOD = 'claudeCliUsage.status';
/** A model that runs through a vendor's command line counts against that vendor's limits. */
const VENDORS = new Map([
  ['claude-cli', 'anthropic'],
  ['codex-cli', 'openai'],
  ['openai-codex', 'openai'],
]);
const vendorOf = (provider: string): string => VENDORS.get(provider) ?? provider;

/** Undefined when the provider reports nothing. The provider may still be on its way: both reads then overlap. */
export async function rateLimitsOf(
  link: Link,
  provider: string | undefined | Promise<string | undefined>,
): Promise<RateLimits | undefined> {
  const [{ providers }, name] = await Promise.all([
    link.request('usage.status', {}, z.object({ providers: listOf(providerSchema) })),
    provider,
  ]);
  if (!name) return undefined;
  const isWanted = (limits: RateLimits): boolean => vendorOf(limits.provider) === vendorOf(name);
  const reported = providers.find((limits) => limits.provider === name) ?? providers.find(isWanted);
  if (reported?.windows.length || !link.offers(CLI_USAGE_METHOD)) return reported;
  // The plugin is optional, so its failure must not hide what the Gateway itself reported.
  const fromCli = await link.request(CLI_USAGE_METHOD, {}, providerSchema).catch(() => undefined);
  if (!fromCli || !isWanted(fromCli)) return reported;
  return fromCli.windows.length > 0 ? fromCli : (reported ?? fromCli);
}

export type Spend = { tokens: number; dollars: number };

const seriesSchema = z.object({
  points: z.array(z.object({ cumulativeTokens: z.number(), cumulativeCost: z.number().catch(0) })),
});

/** Reads the session's whole transcript. `sessions.usage` is quicker, but answers from a cache up to 30 s old. */
export async function spendOf(link: Link, key: string): Promise<Spend> {
  const last = (await link.request('sessions.usage.timeseries', { key }, seriesSchema)).points.at(-1);
  return { tokens: last?.cumulativeTokens ?? 0, dollars: last?.cumulativeCost ?? 0 };
}
