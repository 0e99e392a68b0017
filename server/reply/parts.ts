import type { Part } from './reply.ts';

export function nextId(parts: readonly Part[], kind: 'text' | 'reasoning'): string {
  const numbers = parts.map((part) => (part.kind === kind ? Number(part.id.slice(kind.length + 1)) : 0));
  return `${kind}-${numbers.reduce((highest, number) => Math.max(highest, number), 0) + 1}`;
}

export function withoutWithdrawn(parts: readonly Part[]): readonly Part[] {
  return parts.filter((part) => part.kind !== 'text' || !part.withdrawn);
}

export function replace(parts: readonly Part[], changed: Part): readonly Part[] {
  return parts.map((part) => (part.id === changed.id ? changed : part));
}

export function append(parts: readonly Part[], added: Part): readonly Part[] {
  return [...withoutWithdrawn(parts), added];
}
