import { createContext, Script } from 'node:vm';
import { pythonRegExp } from './python-regexp.ts';

export type Pattern = {
  /** The first match. Undefined when there is none, or when the search took too long. */
  find(text: string): string | undefined;
};

const TIME_LIMIT_MS = 100;
/** One tool call can bring thousands of texts, so a limit for each search alone would not bound the delay. */
const REST_MS = 2000;

const search = new Script('regExp.exec(text)?.[0]');
const scope = createContext({});

/** A pattern in Python's syntax, which no text can make stall the server. Throws a SyntaxError for a bad one. */
export function compilePattern(python: string, flags = ''): Pattern {
  const regExp = pythonRegExp(python, flags);
  let restsUntil = 0;
  return {
    find(text) {
      if (performance.now() < restsUntil) return undefined;
      try {
        return search.runInContext(Object.assign(scope, { regExp, text }), { timeout: TIME_LIMIT_MS }) as
          | string
          | undefined;
      } catch {
        restsUntil = performance.now() + REST_MS;
        return undefined;
      } finally {
        scope.text = '';
      }
    },
  };
}
