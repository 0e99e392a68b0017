import type { Push } from '../gateway/pushes.ts';
import type { Prompt, Transcript } from '../gateway/transcript.ts';
import { fold, foldAll } from '../reply/fold.ts';
import { merge } from '../reply/merge.ts';
import { emptyReply, type Reply, type RunEvent } from '../reply/reply.ts';

/** One run of a sub-agent. A message that joined another run counts as one with no reply. */
export type ChildRun = Readonly<{
  id: string;
  prompt: Prompt | undefined;
  reply: Reply;
  /** It began before the rows that were read. */
  partial: boolean;
}>;

function withEvent(run: ChildRun, event: RunEvent): ChildRun {
  // The whole text starts with what was not read, which would be taken for something new.
  return run.partial && event.type === 'whole-text' ? run : { ...run, reply: fold(run.reply, event) };
}

function withRun(runs: readonly ChildRun[], id: string, change: (run: ChildRun) => ChildRun): readonly ChildRun[] {
  if (runs.some((run) => run.id === id)) return runs.map((run) => (run.id === id ? change(run) : run));
  return [...runs, change({ id, prompt: undefined, reply: emptyReply, partial: false })];
}

export function withPush(runs: readonly ChildRun[], push: Push): readonly ChildRun[] {
  if (push.kind === 'run') {
    return push.events.length > 0 ? withRun(runs, push.runId, (run) => push.events.reduce(withEvent, run)) : runs;
  }
  if (push.kind !== 'row' || push.row.kind !== 'prompt') return runs;
  const prompt = push.row;
  return withRun(runs, prompt.key ?? prompt.entryId, (run) => ({ ...run, prompt }));
}

/** The transcript decides. What it lacks of a run that was watched keeps what streamed. */
export function withTranscript(
  known: readonly ChildRun[],
  { runs: stored, inFlight, hasMore }: Transcript,
  busy: boolean,
): readonly ChildRun[] {
  let runs: readonly ChildRun[] = [];
  for (const [position, { id, prompt, events }] of stored.entries()) {
    const runId = id ?? prompt?.key ?? prompt?.entryId ?? 'unnamed';
    const rebuilt = foldAll(emptyReply, events);
    const streamed = known.find((run) => run.id === runId)?.reply;
    const reply = streamed ? { ...merge(streamed, rebuilt), error: streamed.error ?? rebuilt.error } : rebuilt;
    const partial = hasMore && position === 0 && !prompt;
    runs = withRun(runs, runId, () => ({ id: runId, prompt, reply, partial }));
  }
  if (inFlight) runs = withRun(runs, inFlight.runId, (run) => inFlight.events.reduce(withEvent, run));
  const current = busy ? (inFlight?.runId ?? runs.findLast((run) => !run.prompt?.steered)?.id) : undefined;
  return runs.map((run) => {
    if (run.id === current || run.reply.state !== 'running') return run;
    const { error } = run.reply;
    return withEvent(run, { type: 'end', outcome: error ? 'failed' : 'done', error });
  });
}
