import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { lenient, maybeFlag, maybeText } from '../lenient.ts';
import { type GatewayLink, isRefusal } from './link.ts';
import { asPlainMessage } from './plain-text.ts';
import { type Push, parsePush } from './pushes.ts';
import { type SessionRow, sessionRowSchema } from './session-row.ts';
import { readTranscript, type Transcript } from './transcript.ts';

export type Attachment = { fileName: string; mimeType: string; bytes: Buffer };

export type Send = {
  sessionKey: string;
  runId: string;
  message: string;
  /** Put before the message for this turn only, and kept out of the transcript. */
  briefing?: string;
  thinking?: string;
  /** The message quotes text of others, in which the Gateway is not to look for commands. */
  literal?: boolean;
  attachments: Attachment[];
};

/** The connection for guests' runs, and which sessions are theirs. */
type Guests = { link: Pick<GatewayLink, 'request'>; have(sessionKey: string): boolean };

const anything = z.unknown();
const LIST_PAGE = 200;
/** A rewind or switch that met a run, perhaps one that was just stopped. The Gateway does not mark these as retryable. */
const PASSING_REFUSAL = /unavailable while the agent is working|; retry (rewind|switch)/;

/** The Gateway's sessions: their pushes, parsed once for every listener, and what can be done to one. */
export class Sessions extends EventEmitter<{ push: [Push] }> {
  readonly #link: GatewayLink;
  readonly #guests: Guests;

  constructor(link: GatewayLink, guests: Guests) {
    super();
    this.setMaxListeners(0);
    this.#link = link;
    this.#guests = guests;
    link.on('frame', (event, payload) => {
      const push = parsePush(event, payload);
      if (push) this.emit('push', push);
    });
  }

  async describe(key: string): Promise<SessionRow | undefined> {
    const answer = await this.#link.request(
      'sessions.describe',
      { key },
      z.object({ session: lenient(sessionRowSchema) }),
    );
    return answer.session;
  }

  transcript(key: string, range: { since?: number; mostRows?: number }): Promise<Transcript> {
    return readTranscript(this.#link, key, range);
  }

  async changedSince(time: number): Promise<SessionRow[]> {
    const pageSchema = z.object({ sessions: z.array(sessionRowSchema) });
    const rows: SessionRow[] = [];
    for (let offset = 0; ; offset += LIST_PAGE) {
      const params = { sortBy: 'updatedAt', excludeSubagents: true, limit: LIST_PAGE, offset };
      const { sessions } = await this.#link.request('sessions.list', params, pageSchema);
      const changed = sessions.filter((row) => row.hasActiveRun || (row.updatedAt ?? 0) >= time);
      rows.push(...changed);
      if (sessions.length < LIST_PAGE || changed.length === 0) return rows;
    }
  }

  /** True if the Gateway has already run this message to its end, and so sends no events for it. */
  async send(send: Send): Promise<boolean> {
    const { sessionKey, runId, message, briefing, thinking, literal, attachments } = send;
    // Only an admin's connection may send a briefing, or have the Gateway overlook commands.
    const [link, words] = this.#guests.have(sessionKey)
      ? [this.#guests.link, { message: asPlainMessage([briefing, message].filter(Boolean).join('\n\n')) }]
      : [this.#link, { message, systemProvenanceReceipt: briefing, suppressCommandInterpretation: literal }];
    const params = {
      sessionKey,
      ...words,
      thinking,
      idempotencyKey: runId,
      // Should a run begin just before ours, the default would mix our message into it.
      queueMode: 'followup',
      attachments: attachments.map(({ fileName, mimeType, bytes }) => ({
        type: mimeType.startsWith('image/') ? 'image' : 'file',
        fileName,
        mimeType,
        content: bytes.toString('base64'),
      })),
    };
    const schema = z.object({ status: maybeText, aborted: maybeFlag });
    const { status, aborted } = await link.request('chat.send', params, schema);
    if (aborted === undefined) return status === 'ok';
    // It took `/stop`, or a word such as "stop" or "exit", for an order to stop the session's sub-agents, and began no run.
    return literal || message.startsWith('/') || this.send({ ...send, literal: true });
  }

  /** Ends one run and its running command. Runs queued behind it stay. */
  async abort(key: string, runId: string): Promise<void> {
    await this.#link.request('sessions.abort', { key, runId }, anything);
  }

  /** Null goes back to the agent's own model. */
  async setModel(key: string, model: string | null): Promise<void> {
    await this.#link.request('sessions.patch', { key, model }, anything);
  }

  async restore({ key, sessionId }: SessionRow): Promise<void> {
    await this.#link.request('sessions.patch', { key, archived: false, expectedSessionId: sessionId }, anything);
  }

  /** Moves the session to just before one of its user rows. */
  async rewind(sessionKey: string, entryId: string): Promise<void> {
    await this.#link.request('sessions.rewind', { sessionKey, entryId }, anything);
  }

  /** `sessions.branches.list` says the same, but first takes half a second to start a worker. */
  async activeLeaf(sessionKey: string): Promise<string | undefined> {
    const schema = z.object({ sessionInfo: lenient(sessionRowSchema) });
    const { sessionInfo } = await this.#link.request('chat.history', { sessionKey, limit: 1, maxChars: 1 }, schema);
    return sessionInfo?.activeLeafEntryId;
  }

  async switchBranch(sessionKey: string, leafEntryId: string): Promise<void> {
    await this.#link.request('sessions.branches.switch', { sessionKey, leafEntryId }, anything);
  }

  async fork(parentSessionKey: string, key: string): Promise<void> {
    await this.#link.request('sessions.create', { key, parentSessionKey, fork: true }, anything);
  }

  async remove(key: string): Promise<void> {
    await this.#link.request('sessions.delete', { key }, anything);
  }
}

/** The Gateway's reason, if it said no for good. Undefined if the request is worth making again. */
export function finalRefusal(error: unknown): string | undefined {
  return isRefusal(error) && !error.retryable && !PASSING_REFUSAL.test(error.message) ? error.message : undefined;
}

/** The same, for a request that is safe to repeat: the Gateway also answers `UNAVAILABLE` to any passing error of its own. */
export function lastingRefusal(error: unknown): string | undefined {
  return isRefusal(error) && error.gatewayCode === 'UNAVAILABLE' ? undefined : finalRefusal(error);
}
