import { announcedChild, isAnnouncement } from '../gateway/announcements.ts';
import { isBusy } from '../gateway/session-row.ts';
import type { Transcript } from '../gateway/transcript.ts';
import { foldAll } from '../reply/fold.ts';
import { merge } from '../reply/merge.ts';
import type { Ending } from '../reply/reply.ts';
import { endsWithText, wasPrompted } from './agent-runs.ts';
import type { ChatContext } from './context.ts';
import type { Followed, FollowedRuns } from './followed.ts';
import { judge, lostResume, rebuild, runsOf } from './verdict.ts';
import { WAITS } from './waits.ts';

export type Reading = {
  sessionKey: string;
  transcript: Transcript;
  /** Runs that ended before this have been dealt with. */
  readUntil: number;
  /** The replies that were followed when the transcript was asked for, and the endings heard by then. */
  asked: Map<Followed, Ending | undefined>;
};

/** A Gateway that continues a cut run does so within seconds of its start. */
const RECOVERY_WAIT_MS = 45_000;
const awaitedSince = new WeakMap<Followed, { bootId: string | undefined; at: number }>();

/**
 * Brings a session's replies in line with its transcript: fills their holes, ends those whose run is over, and opens
 * one for each run that was never heard. True if a run is still too young to tell whether it needs a reply.
 */
export function reconcile(context: ChatContext, all: FollowedRuns, reading: Reading): boolean {
  const { sessionKey, transcript, readUntil, asked } = reading;
  const { runs, inFlight, session } = transcript;
  for (const followed of all) if (!followed.needs) fillIn(context, all, followed, transcript);
  for (const [followed, heard] of asked)
    if (all.has(followed) && !followed.needs) settle(context, all, followed, transcript, heard);

  const adopt = (runId: string): void => {
    const followed = all.followAgent(runId);
    if (!followed) return;
    fillIn(context, all, followed, transcript);
    settle(context, all, followed, transcript, undefined);
  };
  let tooYoung = false;
  for (const run of runs) {
    if (!run.id || run.at < readUntil || !all.isNew(run.id)) continue;
    if (wasPrompted(context, sessionKey, run) || (run.closed && endsWithText(run))) adopt(run.id);
    else tooYoung ||= !run.closed && isBusy(session);
  }
  if (inFlight && isSpeaking(inFlight) && isBusy(session) && all.isNew(inFlight.runId)) adopt(inFlight.runId);
  // A parent that met its sub-agent's result with silence left no row.
  const lastRunId = session?.lastRunId ?? '';
  if (!isBusy(session) && announcedChild(lastRunId) && all.isNew(lastRunId)) adopt(lastRunId);
  return tooYoung;
}

const isSpeaking = ({ events }: NonNullable<Transcript['inFlight']>): boolean =>
  events.some((event) => event.type === 'whole-text' && event.all !== '');

function fillIn({ link }: ChatContext, all: FollowedRuns, followed: Followed, transcript: Transcript): void {
  const { live } = followed;
  const { inFlight } = transcript;
  const cut = live.saved.bootId !== link.bootId;
  const runs = runsOf(live.saved, transcript, cut);
  const last = runs.at(-1);
  const isOpen = last !== undefined && !last.closed && last === transcript.runs.at(-1);
  const recovery = cut && isOpen && inFlight && isSpeaking(inFlight) && !isAnnouncement(inFlight.runId);
  // A queued message is answered under another id than it was sent with, and so is one that a restart cut.
  const answering = recovery || (isOpen && !last.id && !live.ended && !cut) ? inFlight?.runId : undefined;
  const isKnown = (runId: string | undefined): boolean => live.saved.runIds.includes(runId ?? '');
  const recovered = runs.length > 1 && !isKnown(last?.id) && !isKnown(last?.prompt?.key);
  if ((recovered && (cut || last?.prompt?.recovery)) || (recovery && !isKnown(answering)))
    live.apply({ type: 'interrupted' });
  all.absorb(followed, [...runs.map((run) => run.id ?? run.prompt?.key), answering]);
  const filled = merge(live.reply, rebuild(runs));
  live.show(inFlight && inFlight.runId === live.saved.runIds.at(-1) ? foldAll(filled, inFlight.events) : filled);
}

function settle(
  context: ChatContext,
  all: FollowedRuns,
  followed: Followed,
  transcript: Transcript,
  heard: Ending | undefined,
): void {
  const { live } = followed;
  const { bootId } = context.link;
  const earlier = awaitedSince.get(followed);
  const since = earlier && earlier.bootId === bootId ? earlier.at : Date.now();
  const verdict = judge({
    saved: live.saved,
    transcript,
    heard: followed.ending && heard,
    cut: live.saved.bootId !== bootId,
    overdue: Date.now() - since >= RECOVERY_WAIT_MS,
  });
  if (verdict === 'recovering') awaitedSince.set(followed, { bootId, at: since });
  else awaitedSince.delete(followed);
  if (live.ended) {
    // It was stopped. If the Gateway is about to recover it, that run has to be stopped too.
    followed.adopting = verdict === 'recovering';
    return;
  }
  // The Gateway reads a transcript's rows before its session, so a run that ends in between lacks its last row.
  const closed = heard !== undefined || runsOf(live.saved, transcript, false).at(-1)?.closed;
  followed.idleReads = typeof verdict === 'object' && !closed ? (followed.idleReads ?? 0) + 1 : 0;
  if (followed.idleReads === 1) return;
  if (typeof verdict === 'object') {
    all.conclude(followed, verdict.outcome === 'done' ? (followed.ending ?? verdict) : verdict);
    return;
  }
  if (verdict === 'recovering' || verdict === 'resume') followed.adopting = verdict === 'recovering';
  const lost = verdict === 'resume' && lostResume(live.saved, transcript);
  // It is sent again under the same id, and counts as one attempt.
  if (lost) live.update({ runIds: live.saved.runIds.filter((runId) => runId !== lost) });
  if (verdict === 'unsent' || verdict === 'resume') followed.needs = verdict;
  if (verdict === 'recovering' || verdict === 'resume')
    live.apply({ type: 'interrupted' }, { type: 'waiting', text: WAITS.resuming });
  else if (live.reply.waiting === WAITS.reconnecting) live.apply({ type: 'waiting', text: undefined });
}
