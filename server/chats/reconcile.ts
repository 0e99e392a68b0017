import { announcedChild } from '../gateway/announcements.ts';
import { isBusy } from '../gateway/session-row.ts';
import type { Transcript } from '../gateway/transcript.ts';
import { foldAll } from '../reply/fold.ts';
import { merge } from '../reply/merge.ts';
import type { Ending } from '../reply/reply.ts';
import { endsWithText, wasPrompted } from './agent-runs.ts';
import type { ChatContext } from './context.ts';
import type { Followed, FollowedRuns } from './followed.ts';
import { judge, rebuild, runsOf } from './verdict.ts';
import { WAITS } from './waits.ts';

export type Reading = {
  sessionKey: string;
  transcript: Transcript;
  /** Runs that ended before this have been dealt with. */
  readUntil: number;
  /** The replies that were followed when the transcript was asked for, and the endings heard by then. */
  asked: Map<Followed, Ending | undefined>;
};

/**
 * Brings a session's replies in line with its transcript: fills their holes, ends those whose run is over, and opens
 * one for each run that was never heard. True if a run is still too young to tell whether it needs a reply.
 */
export function reconcile(context: ChatContext, all: FollowedRuns, reading: Reading): boolean {
  const { sessionKey, transcript, readUntil, asked } = reading;
  const { runs, inFlight, session } = transcript;
  for (const followed of all) fillIn(all, followed, transcript);
  for (const [followed, heard] of asked) if (all.has(followed)) settle(context, all, followed, transcript, heard);

  const adopt = (runId: string): void => {
    const followed = all.followAgent(runId);
    if (!followed) return;
    fillIn(all, followed, transcript);
    settle(context, all, followed, transcript, undefined);
  };
  let tooYoung = false;
  for (const run of runs) {
    if (!run.id || run.at < readUntil || !all.isNew(run.id)) continue;
    if (wasPrompted(context, sessionKey, run) || (run.closed && endsWithText(run))) adopt(run.id);
    else tooYoung ||= !run.closed && isBusy(session);
  }
  const speaking = inFlight?.events.some((event) => event.type === 'whole-text' && event.all !== '');
  if (inFlight && speaking && isBusy(session) && all.isNew(inFlight.runId)) adopt(inFlight.runId);
  // A parent that met its sub-agent's result with silence left no row.
  const lastRunId = session?.lastRunId ?? '';
  if (!isBusy(session) && announcedChild(lastRunId) && all.isNew(lastRunId)) adopt(lastRunId);
  return tooYoung;
}

function fillIn(all: FollowedRuns, followed: Followed, transcript: Transcript): void {
  const { live } = followed;
  const { inFlight } = transcript;
  const runs = runsOf(live.saved, transcript);
  const last = runs.at(-1);
  if (last?.prompt?.recovery && !live.saved.runIds.includes(last.prompt.key ?? '')) live.apply({ type: 'interrupted' });
  // A queued message is answered under another id than it was sent with.
  const answering = last && !last.id && last === transcript.runs.at(-1) && !live.ended ? inFlight?.runId : undefined;
  all.absorb(followed, [...runs.map((run) => run.id ?? run.prompt?.key), answering]);
  const filled = merge(live.reply, rebuild(runs));
  live.show(inFlight && inFlight.runId === live.saved.runIds.at(-1) ? foldAll(filled, inFlight.events) : filled);
}

function settle(
  { link }: ChatContext,
  all: FollowedRuns,
  followed: Followed,
  transcript: Transcript,
  heard: Ending | undefined,
): void {
  const { live } = followed;

  const verdict = judge({
    saved: live.saved,
    transcript,
    heard: followed.ending && heard,
    cut: live.saved.bootId !== link.bootId,
  });
  if (live.ended) {
    // It was stopped. If the Gateway is about to recover it, that run has to be stopped too.
    followed.adopting = verdict === 'recovering';
    return;
  }
  if (typeof verdict === 'object') {
    all.release(followed, verdict.outcome === 'done' ? (followed.ending ?? verdict) : verdict);
    return;
  }
  if (verdict === 'recovering') followed.adopting = true;
  if (verdict === 'unsent' || verdict === 'resume') followed.needs = verdict;
  if (verdict === 'recovering' || verdict === 'resume')
    live.apply({ type: 'interrupted' }, { type: 'waiting', text: WAITS.resuming });
  else if (live.reply.waiting === WAITS.reconnecting) live.apply({ type: 'waiting', text: undefined });
}
