import * as fc from 'fast-check';
import { cardOf } from '../card.ts';
import type { Reply, RunEvent } from '../reply.ts';
import { shownText } from '../shown-text.ts';

const prose = fc
  .array(fc.constantFrom('Again.', 'ha', 'NO', '👋', 'one\n\ntwo', '- item\n- item', '\nNO_REPLY\n'), {
    minLength: 1,
    maxLength: 5,
  })
  .map((words) => words.join(' '));

/** One model call. `cuts` split its text into frames, and only `streamed` of them are sent before its preamble. */
const modelCall = fc.record({
  reasoning: fc.option(fc.constantFrom('Hmm.', 'Let me see.'), { nil: undefined }),
  text: fc.oneof(fc.constant(''), prose),
  cuts: fc.array(fc.nat(60), { maxLength: 6 }),
  streamed: fc.nat(8),
  failures: fc.array(fc.boolean(), { minLength: 1, maxLength: 3 }),
});

export type ModelCall = typeof modelCall extends fc.Arbitrary<infer Value> ? Value : never;

/** Every call but the last ends in tools, which run in parallel. */
export const runs = fc.array(modelCall, { minLength: 1, maxLength: 4 });

function toolEvents({ failures }: ModelCall, call: number): RunEvent[] {
  const ids = failures.map((_failed, index) => `call-${call}-${index}`);
  const results = ids.map(
    (id, index): RunEvent => ({ type: 'tool-result', id, text: `result of ${id}`, failed: failures[index] === true }),
  );
  return [...ids.map((id): RunEvent => ({ type: 'tool-start', id, name: 'exec', args: { id } })), ...results.reverse()];
}

export function liveEvents(calls: ModelCall[]): RunEvent[] {
  return calls.flatMap((call, index) => {
    const { text, cuts, reasoning = '' } = call;
    const frames = [...cuts.toSorted((a, b) => a - b), text.length].map(
      (cut): RunEvent => ({ type: 'text', segment: `${index}`, all: text.slice(0, cut) }),
    );
    const thinking = [reasoning.slice(0, 2), reasoning].map(
      (said): RunEvent => ({ type: 'reasoning', text: said, at: 0 }),
    );
    if (index === calls.length - 1) return [...thinking, ...frames];
    // The Gateway cleans a preamble of sentinels before it flattens it.
    const preamble: RunEvent = { type: 'preamble', text: shownText(text, true).replace(/\s+/g, ' ') };
    return [
      ...thinking,
      ...(text.includes('NO_REPLY') ? frames : frames.slice(0, call.streamed)),
      preamble,
      ...toolEvents(call, index),
    ];
  });
}

export function storedEvents(calls: ModelCall[]): RunEvent[] {
  return calls.flatMap((call, index): RunEvent[] => [
    { type: 'reasoning', text: call.reasoning ?? '', at: 0 },
    { type: 'paragraph', text: shownText(call.text, true) },
    ...(index < calls.length - 1 ? toolEvents(call, index) : []),
  ]);
}

/** A reply as a reader sees it. */
export function outline({ parts }: Reply): string[] {
  return parts.flatMap((part) => {
    if (part.kind === 'text') return shownText(part.text, true) || [];
    if (part.kind === 'tool') return `${cardOf(part).name} ${cardOf(part).input} → ${cardOf(part).output}`;
    return 'text' in part ? `(${part.text})` : part.kind;
  });
}
