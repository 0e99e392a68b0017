import { isAnnouncement } from '../gateway/announcements.ts';
import type { Push } from '../gateway/pushes.ts';
import type { Row } from '../gateway/rows.ts';
import { wasKilled } from '../gateway/run-errors.ts';
import { isBusy, type SessionRow } from '../gateway/session-row.ts';
import { hasContent } from '../reply/fold.ts';
import type { RunEvent } from '../reply/reply.ts';
import type { ChatContext } from './context.ts';
import type { Followed, FollowedRuns } from './followed.ts';
import { reconcile } from './reconcile.ts';
import { provesEnd } from './verdict.ts';

const MOST_PARTS_REPAIRED_LIVE = 24;
const WORDS: RunEvent['type'][] = ['text', 'more-text', 'preamble', 'withdraw', 'reasoning'];

/** Listens to one session's runs, and knows when its transcript has to be read for what was not heard. */
export class Runs {
  session: SessionRow | undefined;
  /** The transcript holds something that has not been read. */
  unread = false;
  /** Compactions since the last reply, to be shown in the next. */
  compactions: RunEvent[] = [];
  readonly #context: ChatContext;
  readonly #key: string;
  readonly #followed: FollowedRuns;
  /** Pushes were missed. Later ones wait here until the transcript has filled the hole before them. */
  #held: Push[] | undefined;
  #readWhenIdle = false;
  #sessionPushes = 0;

  constructor(context: ChatContext, sessionKey: string, followed: FollowedRuns) {
    this.#context = context;
    this.#key = sessionKey;
    this.#followed = followed;
  }

  missedPushes(): void {
    this.#held = [];
    this.unread = true;
  }

  /** A Gateway that is shutting down finishes its runs, but answers no reads. What was heard whole has to do. */
  concludeHeard(): void {
    if (!this.#held) for (const followed of this.#followed) this.#concludeIfOver(followed);
  }

  hear(push: Push): void {
    if (push.kind === 'session') this.#hearSession(push.session, push.unseenRows);
    else if (push.kind === 'deleted') this.#hearSession(undefined, true);
    else if (this.#held) this.#held.push(push);
    else if (push.kind === 'row') this.#hearRow(push.row);
    else this.#hearRun(push.runId, push.events);
  }

  async readTranscript(): Promise<void> {
    const { chatStore, sessions, turns } = this.#context;
    const sessionKey = this.#key;
    const readUntil = chatStore.session(sessionKey)?.readUntil ?? undefined;
    // The answer may be older than what is heard while it is on its way.
    const asked = new Map(this.#followed.values().map((followed) => [followed, followed.ending]));
    const pushesBefore = this.#sessionPushes;
    const held = this.#held;
    this.unread = false;
    this.#readWhenIdle = true;
    const range = readUntil === undefined ? { mostRows: 1 } : { since: readUntil };
    const transcript = await sessions.transcript(sessionKey, range).catch((error: unknown) => {
      this.unread = true;
      this.concludeHeard();
      throw error;
    });
    if (this.#sessionPushes === pushesBefore) this.session = transcript.session;
    this.compactions = transcript.trailing;
    for (const { prompt } of transcript.runs) if (prompt?.key) turns.enter(sessionKey, prompt.key, prompt.entryId);

    // What a session held before our first turn is its past, and gets no replies.
    const newest = transcript.runs.reduce((time, run) => Math.max(time, run.at), 0);
    const tooYoung =
      readUntil !== undefined && reconcile(this.#context, this.#followed, { sessionKey, transcript, readUntil, asked });
    this.unread ||= this.#followed.values().some(({ idleReads, live }) => idleReads === 1 && !live.ended);
    this.#readWhenIdle = this.#followed.size > 0 || tooYoung || isBusy(transcript.session);
    if (readUntil === undefined) chatStore.markRead(sessionKey, newest + 1);
    else if (!this.#readWhenIdle) chatStore.markRead(sessionKey, newest);

    if (this.#held !== held) return;
    this.#held = undefined;
    // The transcript has overtaken the words of a held push, and the next push repeats them anyway.
    for (const push of held ?? []) {
      this.hear(
        push.kind === 'run' ? { ...push, events: push.events.filter(({ type }) => !WORDS.includes(type)) } : push,
      );
    }
  }

  #hearSession(session: SessionRow | undefined, unseenRows: boolean): void {
    this.session = session;
    this.#sessionPushes += 1;
    const endedUnheard = this.#followed.find(session?.lastRunId ?? '') !== undefined;
    if (unseenRows || (!isBusy(session) && (this.#readWhenIdle || endedUnheard))) this.unread = true;
  }

  #hearRow(row: Row): void {
    const { chatStore, turns } = this.#context;
    if (row.kind === 'output') {
      const live = this.#followed.find(row.runId)?.live;
      live?.apply(...row.events.filter((event) => event.type === 'usage'));
      if (live?.reply.parts.some((part) => part.kind === 'text' && part.rough)) {
        // Each read is of the whole run so far, so a long run is repaired only once, at its end.
        this.#readWhenIdle = true;
        this.unread ||= live.reply.parts.length <= MOST_PARTS_REPAIRED_LIVE;
      } else if (this.#followed.isNew(row.runId)) this.unread = true;
    } else if (row.kind === 'compaction' || row.recovery) {
      this.unread = true;
    } else if (row.key) {
      turns.enter(this.#key, row.key, row.entryId);
      const followed = this.#followed.find(row.key);
      if (followed?.ending && !hasContent(followed.live.reply)) this.#expectRun(followed);
      const allRead = this.#followed.size === 1 && !this.unread && !this.#readWhenIdle;
      if (followed && allRead) chatStore.markRead(this.#key, row.at);
    }
  }

  /** Our message was queued behind another run, and its turn has come. */
  #expectRun(followed: Followed): void {
    followed.ending = undefined;
    const begun = [...this.#followed].findLast(({ live, ending }) => live.saved.message === 'hidden' && !ending);
    if (begun) this.#followed.absorb(followed, begun.live.saved.runIds);
    else followed.adopting = true;
  }

  #hearRun(runId: string, events: RunEvent[]): void {
    const followed = this.#followed.isNew(runId) ? this.#begin(runId) : this.#followed.find(runId);
    if (!followed || runId !== followed.live.saved.runIds.at(-1)) return;
    const { live } = followed;
    live.apply(...events.filter((event) => event.type !== 'end'));
    const ending = events.find((event) => event.type === 'end');
    if (!ending || live.ended || followed.needs) return;
    if (ending.cut || wasKilled(ending.error)) {
      this.#readWhenIdle = true;
      return;
    }
    followed.ending = ending;
    const heardWhole = live.saved.origin === 'user' && !this.unread && !this.#readWhenIdle;
    if (!heardWhole || !this.#concludeIfOver(followed)) this.unread = true;
  }

  #concludeIfOver(followed: Followed): boolean {
    const { live, ending } = followed;
    const over = ending !== undefined && provesEnd(ending, live.reply);
    if (over) this.#followed.conclude(followed, ending);
    return over;
  }

  #begin(runId: string): Followed | undefined {
    const adopting = isAnnouncement(runId) ? undefined : this.#followed.values().find((followed) => followed.adopting);
    if (!adopting) return this.#followed.followAgent(runId);
    this.#followed.absorb(adopting, [runId]);
    return adopting;
  }
}
