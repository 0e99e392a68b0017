import { announcedChild } from '../gateway/announcements.ts';
import type { Push } from '../gateway/pushes.ts';
import type { Row } from '../gateway/rows.ts';
import { isBusy, type SessionRow } from '../gateway/session-row.ts';
import type { Transcript } from '../gateway/transcript.ts';
import { foldAll, hasContent } from '../reply/fold.ts';
import { merge } from '../reply/merge.ts';
import type { Ending, Reply, RunEvent } from '../reply/reply.ts';
import { agentReply, endsWithText, wasPrompted } from './agent-runs.ts';
import type { ChatContext } from './context.ts';
import { finish } from './finish.ts';
import type { LiveReply, SavedReply } from './live-reply.ts';
import { judge, rebuild, runsOf, type Verdict, wasKilled } from './verdict.ts';

/** A reply whose run has begun, and what has been heard of that run. */
export type Followed = {
  live: LiveReply;
  ending?: Ending;
  /** The Gateway queued our message, and will answer it under a run id of its own. */
  adopting?: boolean;
  /** Set by a verdict that the queue has to act on. */
  needs?: 'unsent' | 'resume';
};

/** Follows the runs of one session into their replies: live, and from the transcript for whatever was not heard. */
export class Runs {
  readonly followed = new Set<Followed>();
  session: SessionRow | undefined;
  /** The transcript holds something that has not been read. */
  unread = false;
  /** Compactions since the last reply, to be shown in the next. */
  compactions: RunEvent[] = [];
  readonly #context: ChatContext;
  readonly #key: string;
  readonly #open: (saved: SavedReply) => LiveReply;
  /** Pushes were missed. Later ones wait here until the transcript has filled the hole before them. */
  #held: Push[] | undefined;
  #readWhenIdle = false;
  #sessionPushes = 0;
  /** The latest time heard from the Gateway's clock. */
  #clock = 0;
  #finishing: Promise<void> = Promise.resolve();

  constructor(context: ChatContext, sessionKey: string, open: (saved: SavedReply) => LiveReply) {
    this.#context = context;
    this.#key = sessionKey;
    this.#open = open;
  }

  follow(live: LiveReply): Followed {
    const followed = { live };
    this.followed.add(followed);
    return followed;
  }

  missedPushes(): void {
    this.#held = [];
    this.unread = true;
  }

  hear(push: Push): void {
    if (push.kind === 'session') this.#hearSession(push.session, push.unseenRows);
    else if (push.kind === 'deleted') this.#hearSession(undefined, true);
    else if (this.#held) this.#held.push(push);
    else if (push.kind === 'row') this.#hearRow(push.row);
    else this.#hearRun(push);
  }

  /** The reply needs nothing more from the Gateway. */
  release(followed: Followed, ending?: Ending): void {
    const { live } = followed;
    const { chatStore, turns } = this.#context;
    this.followed.delete(followed);
    const remember = (): void => {
      // Our own run ids are never used again.
      const heardUntil = live.saved.origin === 'user' ? Number.MAX_SAFE_INTEGER : this.#clock;
      for (const runId of live.saved.runIds) chatStore.rememberRun(this.#key, runId, heardUntil);
    };
    remember();
    // The next turn must know whether this one got into the session.
    if (turns.get(this.#key, live.saved.id)?.entryId === null && live.saved.origin === 'user') this.unread = true;
    const done = async (): Promise<void> => {
      if (ending) await finish(this.#context, live, ending);
      live.update({ run: 'over' });
    };
    // Replies of the agent's get their message in this order.
    if (live.saved.message === 'hidden') this.#finishing = this.#finishing.then(done);
    else void done();
  }

  async readTranscript(): Promise<void> {
    const { chatStore, sessions, turns } = this.#context;
    const readUntil = chatStore.session(this.#key)?.readUntil ?? undefined;
    // The answer may be older than what is heard while it is on its way.
    const asked = new Map([...this.followed].map((followed) => [followed, followed.ending]));
    const pushesBefore = this.#sessionPushes;
    const held = this.#held;
    this.unread = false;
    const range = readUntil === undefined ? { mostRows: 1 } : { since: readUntil };
    const transcript = await sessions.transcript(this.#key, range).catch((error: unknown) => {
      this.unread = true;
      throw error;
    });
    if (this.#sessionPushes === pushesBefore) this.session = transcript.session;
    const newest = transcript.runs.reduce((time, run) => Math.max(time, run.at), 0);
    this.#clock = Math.max(this.#clock, newest);
    this.compactions = transcript.trailing;
    for (const { prompt } of transcript.runs) if (prompt?.key) turns.enter(this.#key, prompt.key, prompt.entryId);

    for (const followed of this.followed) this.#fillIn(followed, transcript);
    const leftOver = readUntil !== undefined && this.#adoptUnknown(transcript, readUntil, asked);
    for (const [followed, heard] of asked) {
      if (this.followed.has(followed) && !followed.live.ended)
        this.#obey(followed, this.#judge(followed, transcript, heard));
    }
    const settled = this.followed.size === 0 && !leftOver;
    if (settled || readUntil === undefined) chatStore.markRead(this.#key, newest);
    this.#readWhenIdle = !settled;
    if (!settled && this.#sessionPushes !== pushesBefore && !isBusy(this.session)) this.unread = true;

    if (this.#held !== held) return;
    this.#held = undefined;
    for (const push of held ?? []) this.hear(withoutWords(push));
  }

  #hearSession(session: SessionRow | undefined, unseenRows: boolean): void {
    this.session = session;
    this.#sessionPushes += 1;
    this.#clock = Math.max(this.#clock, session?.updatedAt ?? 0);
    const endedUnheard = session?.lastRunId !== undefined && this.#find(session.lastRunId) !== undefined;
    if (unseenRows || (!isBusy(session) && (this.#readWhenIdle || endedUnheard))) this.unread = true;
  }

  #hearRow(row: Row): void {
    const { chatStore, turns } = this.#context;
    this.#clock = Math.max(this.#clock, row.at);
    if (row.kind === 'output') {
      const followed = this.#find(row.runId);
      followed?.live.apply(...row.events.filter((event) => event.type === 'usage'));
      if (followed ? isRough(followed.live.reply) : !chatStore.knowsRun(this.#key, row.runId)) this.unread = true;
    } else if (row.kind === 'compaction' || row.recovery) {
      this.missedPushes();
    } else if (row.key) {
      turns.enter(this.#key, row.key, row.entryId);
      const followed = this.#find(row.key);
      if (followed?.ending && !hasContent(followed.live.reply)) this.#expectRun(followed);
      if (followed && this.followed.size === 1 && !this.unread && !this.#readWhenIdle)
        chatStore.markRead(this.#key, row.at - 1);
    }
  }

  #expectRun(followed: Followed): void {
    followed.ending = undefined;
    const begun = [...this.followed].findLast(({ live, ending }) => live.saved.message === 'hidden' && !ending);
    if (begun) this.#absorb(followed, begun.live.saved.runIds);
    else followed.adopting = true;
  }

  /** These runs turn out to be part of a reply that is already followed. */
  #absorb(followed: Followed, runIds: (string | undefined)[]): void {
    const known = followed.live.saved.runIds;
    const added = [...new Set(runIds)].filter((id): id is string => id !== undefined && !known.includes(id));
    if (added.length === 0) return;
    for (const other of added.flatMap((id) => this.#find(id) ?? [])) {
      this.followed.delete(other);
      other.live.apply({ type: 'end', outcome: 'done' });
      other.live.update({ run: 'over' });
    }
    followed.adopting = false;
    followed.ending = undefined;
    followed.live.update({ runIds: [...known, ...added] });
  }

  #hearRun({ runId, events, starts }: Extract<Push, { kind: 'run' }>): void {
    const followed = this.#find(runId) ?? this.#begin(runId, starts);
    if (!followed) return;
    const { live } = followed;
    live.apply(...events.filter((event) => event.type !== 'end'));
    const ending = events.find((event) => event.type === 'end');
    if (!ending || live.ended || runId !== live.saved.runIds.at(-1)) return;
    if (wasKilled(ending.error) || ending.cut) {
      this.#readWhenIdle = true;
      return;
    }
    followed.ending = ending;
    const heardWhole = live.saved.origin === 'user' && !this.unread && !this.#readWhenIdle;
    if (ending.outcome === 'stopped' || (heardWhole && (ending.outcome === 'failed' || hasContent(live.reply)))) {
      this.release(followed, ending);
    } else {
      this.unread = true;
    }
  }

  #begin(runId: string, starts: boolean): Followed | undefined {
    // Events trail after a run's end. Only a new start tells that an automation is using its run id again.
    if (this.#context.chatStore.knowsRun(this.#key, runId, starts ? Number.MAX_SAFE_INTEGER : 0)) return undefined;
    const adopting = [...this.followed].find((followed) => followed.adopting);
    if (!adopting) return this.#followAgent(runId);
    this.#absorb(adopting, [runId]);
    return adopting;
  }

  #followAgent(runId: string): Followed | undefined {
    const session = this.#context.chatStore.session(this.#key);
    return session && this.follow(this.#open({ ...agentReply(this.#context, session, runId), bootId: this.#bootId() }));
  }

  #fillIn(followed: Followed, transcript: Transcript): void {
    const { live } = followed;
    if (!this.followed.has(followed)) return;
    const runs = runsOf(live.saved, transcript);
    const { inFlight } = transcript;
    const last = runs.at(-1);
    const answering = last && !last.id && last === transcript.runs.at(-1) ? inFlight?.runId : undefined;
    if (last?.prompt?.recovery && !live.saved.runIds.includes(last.prompt.key ?? ''))
      live.apply({ type: 'interrupted' });
    this.#absorb(followed, [...runs.map((run) => run.id ?? run.prompt?.key), answering]);
    const filled = merge(live.reply, rebuild(runs));
    live.show(inFlight && live.saved.runIds.includes(inFlight.runId) ? foldAll(filled, inFlight.events) : filled);
  }

  /** Gives a reply to each run that was not heard live. True if one is still too early to tell. */
  #adoptUnknown(transcript: Transcript, readUntil: number, asked: Map<Followed, Ending | undefined>): boolean {
    const { runs, inFlight, session } = transcript;
    const claimed = new Set([...this.followed].flatMap(({ live }) => runsOf(live.saved, transcript)));
    const isNew = (runId: string, startedAt?: number): boolean =>
      !this.#context.chatStore.knowsRun(this.#key, runId, startedAt);
    const adopt = (runId: string, view: Transcript): void => {
      const followed = this.#followAgent(runId);
      if (!followed) return;
      this.#fillIn(followed, view);
      for (const run of runsOf(followed.live.saved, view)) claimed.add(run);
      // Judged at once, so that an automation's next run under the same id gets a reply of its own.
      const verdict = this.#judge(followed, view, undefined);
      if (typeof verdict === 'object') this.#obey(followed, verdict);
      else asked.set(followed, undefined);
    };
    let leftOver = false;
    const clock = this.#clock;
    for (const run of runs) {
      if (!run.id || claimed.has(run) || run.at <= readUntil || !isNew(run.id, run.startedAt)) continue;
      const reused = runs.findLast((other) => other.id === run.id) !== run;
      this.#clock = reused ? run.at : clock;
      if (wasPrompted(this.#context, this.#key, run) || (run.closed && endsWithText(run))) {
        adopt(
          run.id,
          reused
            ? { ...transcript, runs: runs.slice(0, runs.indexOf(run) + 1), inFlight: undefined, session: undefined }
            : transcript,
        );
      } else leftOver ||= !run.closed && isBusy(session);
    }
    this.#clock = clock;
    // A parent that met its sub-agent's result with silence left no row.
    const unstored = isBusy(session) ? inFlight?.runId : announcedChild(session?.lastRunId ?? '') && session?.lastRunId;
    const speaking =
      !isBusy(session) || inFlight?.events.some((event) => event.type === 'whole-text' && event.all !== '');
    if (unstored && speaking && !this.#find(unstored) && isNew(unstored)) adopt(unstored, transcript);
    return leftOver;
  }

  #judge({ live }: Followed, transcript: Transcript, heard: Ending | undefined): Verdict {
    return judge({ saved: live.saved, transcript, heard, cut: live.saved.bootId !== this.#bootId() });
  }

  #obey(followed: Followed, verdict: Verdict): void {
    const { live } = followed;
    if (typeof verdict === 'object') {
      this.release(followed, verdict.outcome === 'done' ? (followed.ending ?? verdict) : verdict);
      return;
    }
    if (verdict === 'recovering' || verdict === 'resume')
      live.apply({ type: 'interrupted' }, { type: 'waiting', text: RESUMING });
    else if (live.reply.waiting === RECONNECTING || live.reply.waiting === RESUMING)
      live.apply({ type: 'waiting', text: undefined });
    if (verdict === 'unsent' || verdict === 'resume') followed.needs = verdict;
  }

  #find(runId: string): Followed | undefined {
    for (const followed of this.followed) if (followed.live.saved.runIds.includes(runId)) return followed;
    return undefined;
  }

  #bootId(): string | undefined {
    const { state } = this.#context.link;
    return state.up ? state.facts.bootId : undefined;
  }
}

const isRough = (reply: Reply): boolean => reply.parts.some((part) => part.kind === 'text' && part.rough);

export const RECONNECTING = 'Reconnecting to the OpenClaw Gateway…';
const RESUMING = 'The Gateway restarted. Resuming…';

/** The transcript has overtaken a held push's text, and the next push repeats all of it anyway. */
function withoutWords(push: Push): Push {
  if (push.kind !== 'run') return push;
  const events = push.events.filter(
    (event) => !['text', 'more-text', 'preamble', 'withdraw', 'reasoning'].includes(event.type),
  );
  return { ...push, events };
}
