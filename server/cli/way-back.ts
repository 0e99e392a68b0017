import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, BlockList, type Socket } from 'node:net';
import { type NetworkInterfaceInfo, networkInterfaces } from 'node:os';
import { z } from 'zod';
import type { Host } from '../openwebui/host.ts';
import { localAddress } from '../settings/addresses.ts';
import { DEFAULT_HOST } from '../settings/startup.ts';
import type { Setup } from './setup.ts';

/** The settings with which Open WebUI reaches this server. */
export type WayBack = { HOST: string; SERVER_URL: string };
/** `way` is there when it differs from the present settings. */
export type Finding = { explanation: string; way?: WayBack };
export type Listening = Pick<Setup, 'listen' | 'serverUrl'>;
/** Open WebUI asked for `name`, and its request came `from` one address `at` another. */
export type Arrival = { name: string; at: string; from: string };

type Network = Pick<NetworkInterfaceInfo, 'address' | 'cidr'>;

/** What Docker and Podman call the machine that a container runs on. */
const CONTAINER_NAMES = ['host.docker.internal', 'host.containers.internal'];

const ownNetworks = (): Network[] =>
  Object.values(networkInterfaces())
    .flatMap((addresses) => addresses ?? [])
    .filter(({ family, internal }) => family === 'IPv4' && !internal);

const isLoopback = (name: string): boolean => /^(localhost|127\.[\d.]+|\[?::1\]?)$/.test(name);

/** A container reaches every address of its machine. The one on its own bridge is open to the fewest others. */
export function nearest(arrivals: Arrival[], networks: Network[]): Arrival | undefined {
  function isNeighbour({ at, from }: Arrival): boolean {
    const prefix = networks.find(({ address }) => address === at)?.cidr?.split('/')[1];
    const subnet = new BlockList();
    subnet.addSubnet(at, Number(prefix ?? 32));
    return subnet.check(from);
  }
  return arrivals.find(isNeighbour) ?? arrivals[0];
}

/** Has Open WebUI try each group of names on a port that is open for the moment, until one gets through. */
async function search(host: Host, groups: string[][]): Promise<{ arrival?: Arrival; seenAs: string | null }> {
  const sockets = new Map<string, Pick<Socket, 'localAddress' | 'remoteAddress'>>();
  const listener = createServer(({ url = '', socket: { localAddress, remoteAddress } }, response) => {
    sockets.set(url, { localAddress, remoteAddress });
    response.end();
  });
  await once(listener.listen(0, '0.0.0.0'), 'listening');
  const { port } = listener.address() as AddressInfo;
  let seenAs: string | null = null;
  try {
    for (const names of groups) {
      const tries = names.map((name) => ({ name, path: `/${randomUUID()}` }));
      const urls = tries.map(({ name, path }) => `http://${name}:${port}${path}`);
      seenAs = await host.call('knock', { urls }, z.string().nullable());
      const arrivals = tries.flatMap(({ name, path }) => {
        const { localAddress: at, remoteAddress: from } = sockets.get(path) ?? {};
        return at && from ? [{ name, at, from }] : [];
      });
      const arrival = nearest(arrivals, ownNetworks());
      if (arrival) return { arrival, seenAs };
    }
    return { seenAs };
  } finally {
    listener.close().closeAllConnections();
  }
}

export function explainArrival({ name, at }: Arrival, { listen, serverUrl }: Listening): Finding {
  const listensThere = [at, '0.0.0.0', '::'].includes(listen.host);
  const way = { HOST: listensThere ? listen.host : at, SERVER_URL: localAddress({ host: name, port: listen.port }) };
  if (listensThere && way.SERVER_URL === serverUrl) {
    return { explanation: `It reaches this machine on another port, so allow port ${listen.port} in the firewall.` };
  }
  const place = isLoopback(name)
    ? `It runs on this machine, and reaches it as ${name}`
    : `It runs in a container or on another machine, and reaches this one as ${name}`;
  return { way, explanation: listensThere ? `${place}.` : `${place}, but Claw listens on ${listen.host} only.` };
}

export const asSettings = ({ HOST, SERVER_URL }: WayBack): string => `HOST=${HOST} SERVER_URL=${SERVER_URL}`;

async function findWayBack(host: Host, listening: Listening): Promise<Finding> {
  const { port } = listening.listen;
  const wanted = new URL(listening.serverUrl).hostname;
  const own = ownNetworks().map(({ address }) => address);
  const groups = [isLoopback(wanted) ? [] : [wanted], [DEFAULT_HOST], CONTAINER_NAMES, own];
  const { arrival, seenAs } = await search(host, groups);
  if (arrival) return explainArrival(arrival, listening);
  const address = own.find((candidate) => candidate === seenAs);
  const settings = address
    ? asSettings({ HOST: address, SERVER_URL: localAddress({ host: address, port }) })
    : "HOST=0.0.0.0 and SERVER_URL set to this machine's address as seen from there";
  return {
    explanation: `It reaches no address of this machine, so a firewall or a router is in the way. Let it through to port ${port}, and start with ${settings}.`,
  };
}

/** `why` Open WebUI's call failed for this `reason`, the `way` that works, and both as `advice`. */
export async function diagnoseWayBack(
  host: Host,
  listening: Listening,
  reason: string,
): Promise<{ why: string; way?: WayBack; advice: string }> {
  const { explanation, way } = await findWayBack(host, listening);
  const why = `Open WebUI cannot reach this server at ${listening.serverUrl} (${reason}).\n${explanation}`;
  return { why, way, advice: way ? `${why} Start with "${asSettings(way)}".` : why };
}
