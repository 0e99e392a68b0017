import { type Host, HostError, type HostHello } from '../openwebui/host.ts';
import { readValves } from '../settings/valve-schema.ts';
import { fact } from '../store/facts.ts';
import type { Setup } from './setup.ts';

/** The host function's answer, or undefined when Open WebUI answered in its place. */
export function helloIfInstalled(host: Host): Promise<HostHello | undefined> {
  return host.hello().catch((error: unknown) => {
    // Only a failed connection has a cause. A function that fails needs installing as much as a missing one.
    if (error instanceof HostError && error.cause) throw error;
    return undefined;
  });
}

export const isCurrent = (hello: HostHello | undefined, fingerprint: string): hello is HostHello =>
  hello?.fingerprint === fingerprint && hello.pipe_active;

/** The valves as the running server reads them. */
export const savedValves = (hello: HostHello, { database }: Setup): ReturnType<typeof readValves> =>
  readValves(hello.valves, fact<Record<string, unknown>>(database, 'valves').get());

export const SEVERAL_WORKERS =
  'If Open WebUI runs several workers, restart it after each install, update or uninstall.';

export function internalsFault({ missing }: HostHello): string | undefined {
  if (missing.length === 0) return undefined;
  return `This Open WebUI lacks ${missing.join(', ')}. Plain chat works, but features that need these do not. Update claw-webui, or use Open WebUI 0.12.4.`;
}

export async function wayBackFault(host: Host, serverUrl: string): Promise<string | undefined> {
  const reason = await host.callBack();
  if (reason === null) return undefined;
  return `Open WebUI cannot reach this server at ${serverUrl} (${reason}). If it runs in a container or on another machine, start with HOST=0.0.0.0 and SERVER_URL set to this machine's address as seen from there.`;
}
