import { isIP, isIPv6 } from 'node:net';

export const DEFAULT_PORT = 18795;
export const DEFAULT_GATEWAY_PORT = 18789;

const SCHEME = /^([a-z][a-z\d+.-]*):\/\//i;
const LOCAL_NAME = /^[^.]+$|\.(local|localhost|lan|internal|home\.arpa)$/;

type Parsed = { secure: boolean | undefined; hostname: string; port: string; path: string };

export const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');
const withBrackets = (host: string): string => (isIPv6(host) ? `[${host}]` : host);
/** A server prints the address that it listens on, and "every address" is none to connect to. */
const reachable = (host: string): string => (host === '0.0.0.0' ? '127.0.0.1' : host === '[::]' ? '[::1]' : host);

/** Reads an address as people paste it. `secure` is undefined when it does not say. */
function parse(typed: string): Parsed | undefined {
  const text = typed.trim();
  const scheme = SCHEME.exec(text)?.[1]?.toLowerCase();
  if (scheme !== undefined && !/^(http|ws)s?$/.test(scheme)) return undefined;
  const rest = text.replace(SCHEME, '').replace(/^[^/]*/, withBrackets);
  // Only an unknown scheme keeps a port of 80 or 443, and only a known one normalises the host.
  const port = URL.parse(`any://${rest}`)?.port;
  const url = URL.parse(`http://${rest}`);
  if (!url || port === undefined || /^\/|^(https?|wss?):|^\d+$|\s/i.test(rest) || url.username || url.password) {
    return undefined;
  }
  const secure = scheme ? scheme === 'https' || scheme === 'wss' : port === '443' || undefined;
  return { secure, hostname: reachable(url.hostname), port, path: url.pathname.replace(/\/+$/, '') };
}

const originOf = (scheme: string, secure: boolean, hostname: string, port: string | number): string =>
  new URL(`${scheme}${secure ? 's' : ''}://${hostname}:${port}`).origin;

function webOrigin({ secure, hostname, port }: Parsed): string {
  const isPublicName = !isIP(withoutBrackets(hostname)) && !LOCAL_NAME.test(hostname);
  return originOf('http', secure ?? (port === '' && isPublicName), hostname, port);
}

/** Open WebUI always lives at the root, so the path of a pasted page is dropped. */
export function owuiAddress(typed: string): string | undefined {
  const parsed = parse(typed);
  return parsed && webOrigin(parsed);
}

/** A host alone means our usual port. A scheme or a path means a proxy in front of us. */
export function serverAddress(typed: string): string | undefined {
  const parsed = parse(typed);
  if (!parsed) return undefined;
  const isHostAlone = parsed.secure === undefined && parsed.port === '' && parsed.path === '';
  return webOrigin(isHostAlone ? { ...parsed, port: String(DEFAULT_PORT) } : parsed) + parsed.path;
}

export function gatewayAddress(typed: string): string | undefined {
  const parsed = parse(typed);
  if (!parsed) return undefined;
  const { secure, hostname, port, path } = parsed;
  return originOf('ws', secure ?? false, hostname, port || (secure === undefined ? DEFAULT_GATEWAY_PORT : '')) + path;
}

/** Where a program on this machine finds a server that listens on this host and port. */
export function localAddress({ host, port }: { host: string; port: number }): string {
  return `http://${reachable(withBrackets(host))}:${port}`;
}
