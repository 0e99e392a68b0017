import { isAnnouncement } from '../gateway/announcements.ts';
import { wasKilled } from '../gateway/run-errors.ts';
import { isBusy } from '../gateway/session-row.ts';
import type { StoredRun, Transcript } from '../gateway/transcript.ts';
import { foldAll, hasContent } from '../reply/fold.ts';
import { type Ending, emptyReply, type Reply } from '../reply/reply.ts';
import type { SavedReply } from './live-reply.ts';
import { isResume } from './resume.ts';

/**
 * - `running`: its events will come.
 * - `unsent`: the Gateway never got the message.
 * - `recovering`: a restart cut it, and the Gateway may still continue it.
 * - `resume`: a restart cut it, and the Gateway will not.
 */
export type Verdict = 'running' | 'unsent' | 'recovering' | 'resume' | Ending;

/** An end with nothing said proves little: an error may follow it, or the message may have been queued. */
export const provesEnd = ({ outcome }: Ending, reply: Reply): boolean => outcome !== 'done' || hasContent(reply);

/** The runs of a transcript that make up a reply: its own, and any with which the Gateway recovered it. */
export function runsOf(
  { runIds }: Pick<SavedReply, 'runIds'>,
  { runs }: Pick<Transcript, 'runs'>,
  cut: boolean,
): StoredRun[] {
  const own = new Set<StoredRun>();
  let before: StoredRun | undefined;
  for (const run of runs) {
    // Some Gateways hide their order to continue, as they do a sub-agent's result.
    const unprompted = !run.prompt && !run.delivered && !isAnnouncement(run.id ?? '');
    const recovers = before && own.has(before) && (run.prompt?.recovery || (cut && unprompted && !before.closed));
    if (recovers || runIds.includes(run.id ?? '') || runIds.includes(run.prompt?.key ?? '')) own.add(run);
    if (!run.delivered) before = run;
  }
  return runs.filter((run) => own.has(run));
}

/** The reply that stored runs amount to. Whether it has ended is for `judge` to say. */
export function rebuild(runs: readonly StoredRun[]): Reply {
  const events = runs.flatMap((run, index) => [
    ...(index > 0 ? [{ type: 'interrupted' } as const] : []),
    ...run.events,
  ]);
  return foldAll(
    emptyReply,
    events.filter((event) => event.type !== 'end'),
  );
}

function storedEnding(run: StoredRun): Ending {
  const last = run.events.at(-1);
  return last?.type === 'end' ? last : { type: 'end', outcome: 'done' };
}

/** Our message to carry on, if it never reached the Gateway. */
export function lostResume({ runIds }: Pick<SavedReply, 'runIds'>, { runs, session }: Transcript): string | undefined {
  const id = runIds.at(-1) ?? '';
  return isResume(id) && session?.lastRunId !== id && !runs.some((run) => run.prompt?.key === id) ? id : undefined;
}

type Evidence = {
  saved: Pick<SavedReply, 'runIds' | 'origin' | 'reply'>;
  transcript: Transcript;
  /** The terminal event, if one was heard before the transcript was read. */
  heard: Ending | undefined;
  /** The Gateway has restarted since the run began. */
  cut: boolean;
  /** The Gateway has had its time to continue the run. Its row does not say whether it is going to. */
  overdue: boolean;
};

export function judge({ saved, transcript, heard, cut, overdue }: Evidence): Verdict {
  const { session, inFlight } = transcript;
  const currentId = saved.runIds.at(-1);
  const runs = runsOf(saved, transcript, cut);
  const last = runs.at(-1);
  const overtaken =
    last !== undefined && transcript.runs.findLast((run) => !run.delivered && !run.prompt?.steered) !== last;
  const isLatest = session?.lastRunId === currentId;

  if (heard && provesEnd(heard, saved.reply)) return heard;
  if (inFlight && saved.runIds.includes(inFlight.runId) && isBusy(session)) return 'running';
  const killed = !overtaken && session?.status === 'failed' && wasKilled(session.lastRunError);
  if (last?.closed && !killed && (last.id === currentId || last.prompt?.key === currentId || overtaken))
    return storedEnding(last);
  if ((isBusy(session) || transcript.queuedInputs > 0) && !overtaken) {
    if (cut && last) return 'recovering';
    return last || saved.origin === 'user' || !inFlight ? 'running' : (heard ?? { type: 'end', outcome: 'done' });
  }
  // A restart also loses the messages that the Gateway had queued.
  if (!last && saved.origin === 'user' && !isLatest && (cut || !heard)) return 'unsent';
  if (heard) return heard;
  if (!overtaken && session && lostResume(saved, transcript)) return 'resume';
  // The row tells of an earlier run if the Gateway died between storing our message and starting on it.
  const neverBegan =
    cut &&
    !isLatest &&
    last?.events.length === 0 &&
    ['done', 'failed', 'killed', 'timeout'].includes(session?.status ?? '') &&
    session?.lastRunId !== undefined;
  if (overtaken || neverBegan || !session)
    return {
      type: 'end',
      outcome: cut ? 'failed' : 'done',
      cut,
      error: 'A restart of the Gateway cut this reply short.',
    };
  if (killed) return 'resume';
  const unrecovered: Verdict = cut ? 'resume' : { type: 'end', outcome: 'done' };
  const awaited = overdue ? unrecovered : 'recovering';
  switch (session.status) {
    case 'done':
      return { type: 'end', outcome: 'done' };
    case 'failed':
      return { type: 'end', outcome: 'failed', error: session.lastRunError };
    case 'timeout':
      return { type: 'end', outcome: 'failed', error: session.lastRunError ?? 'The run timed out.' };
    case 'killed':
      return cut ? awaited : { type: 'end', outcome: 'stopped' };
    default:
      return awaited;
  }
}
