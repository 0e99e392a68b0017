import type { Push } from '../gateway/pushes.ts';
import type { Row } from '../gateway/rows.ts';
import type { Prompt, Transcript } from '../gateway/transcript.ts';
import { fold, foldAll } from '../reply/fold.ts';
import { merge } from '../reply/merge.ts';
import { emptyReply, type Reply, type RunEvent } from '../reply/reply.ts';

/** One run of a sub-agent. A message that joined it while it ran is a note in its reply. */
export type ChildRun = Readonly<{
  id: string;
  prompt: Prompt | undefined;
  reply: Reply;
  /** It began before the rows that were read. */
  partial: boolean;
}>;

export const STEERING_NOTE = 'steering:';

const steeringNote = ({ entryId, text }: Prompt, afterId?: string): RunEvent => ({
  type: 'note',
  part: { kind: 'note', id: STEERING_NOTE + entryId, text },
  afterId,
});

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
  const joined = prompt.steered ? runs.findLast((run) => run.reply.state === 'running') : undefined;
  if (joined) return withRun(runs, joined.id, (run) => withEvent(run, steeringNote(prompt)));
  return withRun(runs, prompt.key ?? prompt.entryId, (run) => ({ ...run, prompt }));
}

/** The call that came last before a row: the Gateway hands a running agent its message after a call. */
function callBefore(rows: readonly Row[], entryId: string): string | undefined {
  const position = rows.findIndex((row) => row.entryId === entryId);
  return rows
    .slice(0, Math.max(position, 0))
    .flatMap((row) => (row.kind === 'output' ? row.events : []))
    .flatMap((event) => (event.type === 'tool-start' && !event.parentId ? event.id : []))
    .at(-1);
}

/** The transcript decides. What it lacks of a run that was watched keeps what streamed. */
export function withTranscript(
  known: readonly ChildRun[],
  { runs: stored, inFlight, hasMore }: Transcript,
  { rows, busy }: { rows: readonly Row[]; busy: boolean },
): readonly ChildRun[] {
  let runs: readonly ChildRun[] = [];
  for (const [position, { id, prompt, events }] of stored.entries()) {
    const joined = prompt?.steered && !id ? runs.at(-1) : undefined;
    if (prompt && joined) {
      runs = withRun(runs, joined.id, (run) => withEvent(run, steeringNote(prompt, callBefore(rows, prompt.entryId))));
      continue;
    }
    const runId = id ?? prompt?.key ?? prompt?.entryId ?? 'unnamed';
    const rebuilt = foldAll(emptyReply, events);
    const streamed = known.find((run) => run.id === runId)?.reply;
    const reply = streamed ? { ...merge(streamed, rebuilt), error: streamed.error ?? rebuilt.error } : rebuilt;
    const partial = hasMore && position === 0 && !prompt;
    runs = withRun(runs, runId, () => ({ id: runId, prompt, reply, partial }));
  }
  if (inFlight) runs = withRun(runs, inFlight.runId, (run) => inFlight.events.reduce(withEvent, run));
  const current = busy ? (inFlight?.runId ?? runs.at(-1)?.id) : undefined;
  return runs.map((run) => {
    if (run.id === current || run.reply.state !== 'running') return run;
    const { error } = run.reply;
    return withEvent(run, { type: 'end', outcome: error ? 'failed' : 'done', error });
  });
}
