import { taskOf } from '../gateway/subagents.ts';
import { cardOf, SPAWN_TOOL, spawnOf } from '../reply/card.ts';
import type { Part } from '../reply/reply.ts';
import { shownText } from '../reply/shown-text.ts';
import { openText } from '../reply/text.ts';
import type { ChildRun } from './child-run.ts';
import type { Step } from './views.ts';

/** A part that a change left alone keeps its step, so that only what changed is worked out and sent. */
const settledSteps = new WeakMap<Part, Step | undefined>();

function stepOf(runId: string, part: Part, complete: boolean): Step | undefined {
  const id = `${runId}/${part.id}`;
  switch (part.kind) {
    case 'text': {
      const text = shownText(part.text, complete);
      return text ? { id, kind: 'text', text } : undefined;
    }
    case 'reasoning':
      return { id, kind: 'reasoning', text: part.text };
    case 'tool': {
      const childKey = part.name === SPAWN_TOOL ? spawnOf(part).childSessionKey : undefined;
      return { id, kind: 'tool', card: cardOf(part), childKey };
    }
    case 'note':
      return { id, kind: 'note', text: part.text };
    case 'compaction':
      return part.state === 'done' ? { id, kind: 'note', text: 'Context compacted' } : undefined;
    case 'media':
      return { id, kind: 'note', text: `File: ${part.name}` };
  }
}

function stepsOfRun({ id, prompt, reply }: ChildRun, task: string | undefined): Step[] {
  const open = reply.state === 'running' ? openText(reply) : undefined;
  const steps = reply.parts.flatMap((part) => {
    if (part === open) return stepOf(id, part, false) ?? [];
    if (!settledSteps.has(part)) settledSteps.set(part, stepOf(id, part, true));
    return settledSteps.get(part) ?? [];
  });
  const message = prompt && taskOf(prompt.text);
  if (message && message !== task) steps.unshift({ id: `${id}/prompt`, kind: 'prompt', text: message });
  if (reply.error) steps.push({ id: `${id}/error`, kind: 'error', text: reply.error });
  return steps;
}

/** The task is left out, because the drawer's header shows it. */
export const stepsOf = (runs: readonly ChildRun[], task: string | undefined): Step[] =>
  runs.flatMap((run, position) => stepsOfRun(run, position === 0 ? task : undefined));

/** How many steps at the start are the same in both. */
export function sharedSteps(before: readonly Step[], after: readonly Step[]): number {
  const differs = (step: Step, position: number): boolean =>
    step !== before[position] && JSON.stringify(step) !== JSON.stringify(before[position]);
  const first = after.findIndex(differs);
  return first < 0 ? after.length : first;
}
