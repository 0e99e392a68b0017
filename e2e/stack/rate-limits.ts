import { join } from 'node:path';
import { type GatewayAddress, gatewayRequest } from './gateway-client.ts';

export type UsageReport = {
  plan?: string;
  summary?: string;
  windows?: { label: string; usedPercent: number; resetAt?: number }[];
  billing?: object[];
};

async function patchPlugins(gateway: GatewayAddress, paths: string[] | null, entry: object | null): Promise<void> {
  const { hash: baseHash } = await gatewayRequest<{ hash: string }>(gateway, 'config.get');
  const plugins = { load: paths && { paths }, entries: { 'sample-usage': entry } };
  const params = { baseHash, raw: JSON.stringify({ plugins }), replacePaths: ['plugins.load.paths'] };
  await gatewayRequest(gateway, 'config.patch', params);
}

/**
 * Loads the plugin in `usage-plugin/` into the running Gateway, until the result is disposed of. `report` goes through
 * `usage.status`, and `cliReport` through `claudeCliUsage.status`, which a client learns of at its next connect.
 */
export async function reportRateLimits(
  gateway: GatewayAddress,
  { report, cliReport }: { report?: UsageReport; cliReport?: UsageReport },
): Promise<AsyncDisposable> {
  const [json, cliJson] = [report, cliReport].map((value) => (value ? JSON.stringify(value) : null));
  const entry = { enabled: true, config: { report: json, cliReport: cliJson } };
  await patchPlugins(gateway, [join(import.meta.dirname, 'usage-plugin')], entry);
  return { [Symbol.asyncDispose]: () => patchPlugins(gateway, null, null) };
}
