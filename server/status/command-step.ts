import { cut } from '../reply/tools.ts';

const MOST_CHARACTERS = 100;
/** A run of anything but an unquoted separator. The `&` of a redirection such as `2>&1` separates nothing. */
const STEP = /(?:"(?:\\.|[^"\\])*"|'[^']*'|\\.|[<>]&|&>|[^;&|\n])+/gs;
const PREPARATION = /^(?:#|(?:cd|pushd|export|set|source|unset|\.)(?:\s|$)|\w+=(?:"[^"]*"|'[^']*'|\S*)$)/;
const INLINE_SCRIPT = /\s(?:-\s*)?<<.*|(?<=\s(?:-[a-z]?c|-e|--eval))\s+["'].*/s;

/** The first step of a shell command that does any work, without the script that it may carry inline. */
export function firstStep(command: string): string {
  const steps = (command.slice(0, 2000).match(STEP) ?? []).map((step) => step.trim()).filter(Boolean);
  const step = steps.find((candidate) => !PREPARATION.test(candidate)) ?? steps[0] ?? '';
  return cut(step.replace(INLINE_SCRIPT, '').replace(/(?:\\?\s)+/g, ' '), MOST_CHARACTERS);
}
