import type { Part } from './reply.ts';

export function nextId(parts: readonly Part[], kind: 'text' | 'reasoning'): string {
  const numbers = parts.map((part) => (part.kind === kind ? Number(part.id.slice(kind.length + 1)) : 0));
  return `${kind}-${numbers.reduce((highest, number) => Math.max(highest, number), 0) + 1}`;
}

export function withoutWithdrawn(parts: readonly Part[]): readonly Part[] {
  return parts.filter((part) => part.kind !== 'text' || !part.withdrawn);
}

export function replace(parts: readonly Part[], changed: Part): readonly Part[] {
  const at = parts.findLastIndex((part) => part.id === changed.id);
  return at < 0 ? parts : parts.with(at, changed);
}

/** How many entries two lists begin with alike. A delta leaves all but the last few the same objects. */
export function sharedStart<Entry>(before: readonly Entry[], after: readonly Entry[]): number {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same += 1;
  return same;
}

export function append(parts: readonly Part[], added: Part): readonly Part[] {
  return [...withoutWithdrawn(parts), added];
}
