import * as fc from 'fast-check';

const odd = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, '', -1, 1e308, '__proto__', 'constructor', '\ud800'),
);

/** Follows `route` into the value for as long as it has parts, and replaces what it finds there. */
function replaced(value: unknown, [step, ...rest]: number[], replacement: unknown): unknown {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  const key = step === undefined ? undefined : keys[step % keys.length];
  if (key === undefined) return replacement;
  const copy = Array.isArray(value) ? [...value] : { ...(value as object) };
  return Object.assign(copy, { [key]: replaced(Reflect.get(copy, key), rest, replacement) });
}

/** One of the samples with up to three of its parts replaced. Unlike random data, it gets past a parser's first check. */
export function mutationsOf(samples: unknown[]): fc.Arbitrary<unknown> {
  const change = fc.tuple(fc.array(fc.nat(1000), { minLength: 1, maxLength: 6 }), odd);
  return fc
    .tuple(fc.constantFrom(...samples), fc.array(change, { maxLength: 3 }))
    .map(([sample, changes]) => changes.reduce((value, [route, part]) => replaced(value, route, part), sample));
}
