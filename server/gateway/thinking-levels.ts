import { textOf } from '../reply/fold.ts';
import type { Ending, Reply } from '../reply/reply.ts';

const RANKS = new Map(
  Object.entries({ off: 0, minimal: 1, low: 2, medium: 3, adaptive: 3, high: 4, xhigh: 5, max: 6, ultra: 7 }),
);
/** `on` is the Gateway's label for a model that either thinks or does not, and `none` is OpenAI's word. */
const ALIASES = new Map(Object.entries({ on: 'low', none: 'off' }));
const REFUSAL = /^(?:.{0,20} )?Thinking level "[^"]+" is not supported for (\S+)\. Use one of: ([\w, -]+)\.$/;

export const THINKING_LEVELS = [...RANKS.keys()];

export function levelOf(word: string): string | undefined {
  const plain = word.trim().toLowerCase();
  return RANKS.has(plain) ? plain : ALIASES.get(plain);
}

/** The highest of a model's levels that is not above the one asked for, or else its lowest. */
export function clamp(asked: string, levels: readonly string[]): string {
  const rank = (level: string): number => RANKS.get(level) ?? 0;
  const ladder = levels.filter((level) => RANKS.has(level)).toSorted((a, b) => rank(a) - rank(b));
  if (ladder.includes(asked)) return asked;
  return ladder.findLast((level) => rank(level) <= rank(asked)) ?? ladder[0] ?? asked;
}

/** The model's real levels, if the Gateway answered with them in place of running the turn. */
export function refusedLevels(reply: Reply, ending: Ending): { model: string; levels: string[] } | undefined {
  // A model that merely quotes the sentence has used tokens.
  if (reply.usage || reply.parts.some((part) => part.kind === 'tool')) return undefined;
  const [, model, labels] = REFUSAL.exec((ending.error ?? textOf(reply)).trim()) ?? [];
  return model && labels ? { model, levels: labels.split(',').flatMap((label) => levelOf(label) ?? []) } : undefined;
}
