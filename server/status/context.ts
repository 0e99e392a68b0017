import type { Row } from '../gateway/rows.ts';
import { modelOf, type SessionRow } from '../gateway/session-row.ts';
import { type Feed, followRecords } from './feed.ts';
import type { Records } from './records.ts';
import type { OwnChat, Sources } from './sources.ts';
import type { ContextView } from './views.ts';

const NO_SESSION: ContextView = { used: undefined, window: undefined, model: undefined, goal: undefined };

export function recordSession(records: Records, chatId: string, row: SessionRow): void {
  records.sessions.put(chatId, {
    id: row.key,
    at: row.createdAt ?? 0,
    used: row.totalTokens,
    window: row.contextTokens,
    model: modelOf(row),
    goal: row.goal,
    permissionMode: row.permissionMode,
  });
}

/** A turn's last model call says how full the context is after it. */
export function recordTurn(records: Records, { chatId, sessionKey }: OwnChat, row: Row): void {
  const event = row.kind === 'output' ? row.events.findLast((event) => event.type === 'usage') : undefined;
  if (row.kind !== 'output' || !event) return;
  records.turns.put(chatId, {
    id: row.runId || row.entryId,
    at: row.at,
    sessionKey,
    contextTokens: event.usage.contextTokens,
  });
}

/** The sections that open together share one request. */
export function readSession(sources: Sources, { chatId, sessionKey }: OwnChat): Promise<SessionRow | undefined> {
  const reads = sources.sessionReads;
  const read =
    reads.get(sessionKey) ??
    sources.sessions
      .describe(sessionKey)
      .then((row) => {
        if (row) recordSession(sources.records, chatId, row);
        return row;
      })
      .finally(() => reads.delete(sessionKey));
  reads.set(sessionKey, read);
  return read;
}

/** Context in use after each of the session's turns, newest first. */
export const turnsOf = (records: Records, { chatId, sessionKey }: OwnChat): number[] =>
  records.turns.list(chatId).flatMap((turn) => (turn.sessionKey === sessionKey ? turn.contextTokens : []));

/** The session's row is a turn behind while a reply runs, and on OpenClaw 2026.10 also after it. */
function contextUsed(ofRow: number | undefined, [last, previous]: readonly number[]): number | undefined {
  return ofRow === previous ? last : ofRow;
}

export function contextView(records: Records, chat: OwnChat): ContextView | undefined {
  const session = records.sessions.get(chat.chatId, chat.sessionKey);
  if (!session) return undefined;
  const { window, model, goal, permissionMode } = session;
  return { used: contextUsed(session.used, turnsOf(records, chat)), window, model, goal, permissionMode };
}

export function watchContext(sources: Sources, chat: OwnChat, feed: Feed<ContextView>): void {
  followRecords(sources, chat, feed, {
    read: () => readSession(sources, chat),
    view: () => contextView(sources.records, chat) ?? NO_SESSION,
  });
}
