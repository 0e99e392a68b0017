import { createContext, Script } from 'node:vm';
import { pythonRegExp } from './python-regexp.ts';

export type Pattern = {
  /** The first match. Undefined when there is none, or when the search took too long. */
  find(text: string): string | undefined;
};

const TIME_LIMIT_MS = 100;
const MOST_TRIES = 4;
/** One tool call can bring thousands of texts, so a limit for each search alone would not bound the delay. */
const REST_MS = 2000;

const search = new Script('regExp.exec(text)?.[0]');
const scope = createContext({});

function busyMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/** A pattern in Python's syntax, which no text can make stall the server. Throws a SyntaxError for a bad one. */
export function compilePattern(python: string, flags = ''): Pattern {
  const regExp = pythonRegExp(python, flags);
  let restsUntil = 0;
  return {
    find(text) {
      if (performance.now() < restsUntil) return undefined;
      const began = busyMs();
      // The limit is on the clock, so a busy machine can use it up before the search has had its turn.
      for (let tries = 0; tries < MOST_TRIES && busyMs() - began < TIME_LIMIT_MS / 2; tries += 1) {
        try {
          return search.runInContext(Object.assign(scope, { regExp, text }), { timeout: TIME_LIMIT_MS }) as
            | string
            | undefined;
        } catch {
          // Out of time, or of stack.
        } finally {
          scope.text = '';
        }
      }
      restsUntil = performance.now() + REST_MS;
      return undefined;
    },
  };
}
