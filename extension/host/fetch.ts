import { guarded, report } from './guarded.ts';

export type Tap = {
  method: 'GET' | 'POST';
  path: RegExp;
  /** Gives other options for the request, or the answer itself. It runs within the event that caused the request. */
  before?(options: RequestInit, address: RequestInfo | URL): RequestInit | Response | undefined;
  /** Gets the JSON of a successful answer. */
  after?(answer: unknown, options: RequestInit): void;
};

const taps = new Set<Tap>();

export function tapRequests(signal: AbortSignal, tap: Tap): void {
  taps.add(tap);
  signal.addEventListener('abort', () => taps.delete(tap));
}

/** Open WebUI passes an address and options. Any other form of request is not one of its own. */
const tapFor = guarded((resource: RequestInfo | URL, options: RequestInit): Tap | undefined => {
  const url = typeof resource === 'string' ? new URL(resource, location.href) : null;
  if (url?.origin !== location.origin) return undefined;
  return [...taps].find(({ method, path }) => method === (options.method ?? 'GET') && path.test(url.pathname));
});

/** The only wrapper. It stays when its taps are gone, because another script may have wrapped it in turn. */
export function wrapFetch(): void {
  const original = window.fetch;
  window.fetch = (resource, options) => {
    const tap = options && tapFor(resource, options);
    if (!tap) return original(resource, options);
    const { before, after } = tap;
    const changed = (before && guarded(before)(options, resource)) ?? options;
    if (changed instanceof Response) return Promise.resolve(changed);
    const answer = original(resource, changed);
    if (after) {
      answer
        .then(async (response) => {
          const isJson = response.headers.get('content-type')?.includes('json');
          if (response.ok && isJson) after(await response.clone().json(), changed);
        })
        .catch(report);
    }
    return answer;
  };
}
