import { type Host, HostError, type HostHello } from '../openwebui/host.ts';
import { readValves } from '../settings/valve-schema.ts';
import { lastGoodValves } from '../settings/valves.ts';
import { type Fact, fact } from '../store/facts.ts';
import type { Setup } from './setup.ts';
import { diagnoseWayBack } from './way-back.ts';

/** The host function's answer, or undefined when Open WebUI answered in its place. */
export function helloIfInstalled(host: Host): Promise<HostHello | undefined> {
  return host.hello().catch((error: unknown) => {
    // Only a failed connection has a cause. A function that fails needs installing as much as a missing one.
    if (error instanceof HostError && error.cause) throw error;
    return undefined;
  });
}

/** Whether this STATE_DIR's functions have answered before, and were not uninstalled since. */
export const hasInstalled = ({ database }: Setup): Fact<boolean> => fact(database, 'installed');

/** The valves as the running server reads them. Without `saved`, as it last knew them. */
export function savedValves(
  saved: HostHello['valves'] | undefined,
  { database }: Setup,
): ReturnType<typeof readValves> {
  const lastGood = lastGoodValves(database).get();
  return readValves(saved ?? lastGood ?? {}, lastGood);
}

export const SEVERAL_WORKERS =
  'If Open WebUI runs several workers, restart it after each install, update or uninstall.';

export async function wayBackFault(host: Host, setup: Setup): Promise<string | undefined> {
  const reason = await host.callBack();
  return reason === null ? undefined : (await diagnoseWayBack(host, setup, reason)).advice;
}
