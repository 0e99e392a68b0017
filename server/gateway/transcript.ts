import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { lenient, maybeFlag, maybeNumber, maybeText } from '../lenient.ts';
import type { RunEvent } from '../reply/reply.ts';
import { isAnnouncement } from './announcements.ts';
import type { GatewayLink } from './link.ts';
import { inFlightEvents } from './pushes.ts';
import { parseRow, type Row } from './rows.ts';
import { type SessionRow, sessionRowSchema } from './session-row.ts';

export type Prompt = Extract<Row, { kind: 'prompt' }>;

/** One run as the transcript has it. A prompt that has no answer yet is a run with no id. */
export type StoredRun = {
  id: string | undefined;
  prompt: Prompt | undefined;
  events: RunEvent[];
  /** Its last row is stored. */
  closed: boolean;
  /** An automation's result, which was delivered to the session without a run there. */
  delivered: boolean;
  /** The time of its newest row. */
  at: number;
};

export type Transcript = {
  /** Undefined when there is no such session. */
  session: SessionRow | undefined;
  runs: StoredRun[];
  /** Compactions after the last run, which belong in front of the next. */
  trailing: RunEvent[];
  /** What the run under way has streamed and not stored yet. */
  inFlight: { runId: string; events: RunEvent[] } | undefined;
  /** Messages that the Gateway has accepted and not begun. */
  queuedInputs: number;
  /** Older rows exist that were not read. */
  hasMore: boolean;
};

const pageSchema = z.object({
  messages: z.array(z.unknown()),
  hasMore: maybeFlag,
  nextOffset: maybeNumber,
  pendingInputs: lenient(z.object({ items: z.array(z.object({ state: maybeText })) })),
  sessionInfo: lenient(sessionRowSchema),
  inFlightRun: lenient(z.object({ runId: z.string(), text: maybeText, events: z.array(z.looseObject({})).catch([]) })),
  activity: z.array(z.object({ items: z.array(z.object({ toolCallId: maybeText, status: maybeText })) })).catch([]),
});

type Page = z.infer<typeof pageSchema>;

const FIRST_PAGE_ROWS = 24;
const LATER_PAGE_ROWS = 500;
const MOST_CHARACTERS = 500_000;

export function rowsOfPage(page: unknown): Row[] {
  const { messages, activity } = pageSchema.parse(page);
  const failedItems = activity.flatMap((entry) => entry.items).filter((item) => item.status === 'failed');
  const failedCalls = new Set(failedItems.map((item) => item.toolCallId ?? ''));
  return messages.flatMap((message) => parseRow(message, failedCalls) ?? []);
}

/** Reads back from the newest row until one is older than `since`, or `mostRows` are read. */
export async function readTranscript(
  link: Pick<GatewayLink, 'request'>,
  sessionKey: string,
  { since = 0, mostRows = Number.POSITIVE_INFINITY }: { since?: number; mostRows?: number },
): Promise<Transcript> {
  const read = (limit: number, offset?: number): Promise<Page> =>
    link.request('chat.history', { sessionKey, limit, offset, maxChars: MOST_CHARACTERS }, pageSchema);
  const first = await read(since ? FIRST_PAGE_ROWS : Math.min(mostRows, LATER_PAGE_ROWS));
  let page = first;
  let rows = rowsOfPage(page);
  while (page.hasMore && page.nextOffset && rows.length < mostRows && (rows[0]?.at ?? since) >= since) {
    page = await read(Math.min(mostRows - rows.length, LATER_PAGE_ROWS), page.nextOffset);
    // Offsets count from the newest row, so a row added meanwhile makes pages overlap.
    const known = new Set(rows.map((row) => row.entryId));
    rows = [...rowsOfPage(page).filter((row) => !known.has(row.entryId)), ...rows];
  }
  const whole = await Promise.all(rows.map((row) => inFull(link, sessionKey, row)));
  const { inFlightRun: run, sessionInfo } = first;
  return {
    ...groupRuns(whole),
    session: sessionInfo?.sessionId ? sessionInfo : undefined,
    inFlight: run && {
      runId: run.runId,
      events: [...inFlightEvents(sessionKey, run.events), { type: 'whole-text', all: run.text ?? '' }],
    },
    queuedInputs: first.pendingInputs?.items.filter((input) => input.state === 'queued').length ?? 0,
    hasMore: page.hasMore === true,
  };
}

async function inFull(link: Pick<GatewayLink, 'request'>, sessionKey: string, row: Row): Promise<Row> {
  if (row.kind !== 'output' || !row.truncated) return row;
  const params = { sessionKey, messageId: row.entryId, maxChars: 2_000_000 };
  const { message } = await link.request('chat.message.get', params, z.object({ message: z.unknown().optional() }));
  return parseRow(message) ?? row;
}

export function groupRuns(rows: readonly Row[]): Pick<Transcript, 'runs' | 'trailing'> {
  const runs: StoredRun[] = [];
  const byId = new Map<string, StoredRun>();
  const mirroring = new Set<StoredRun>();
  let current: StoredRun | undefined;
  let trailing: RunEvent[] = [];
  const open = (prompt: Prompt | undefined, at: number, delivered = false): StoredRun => {
    const run = { id: undefined, prompt, events: [], closed: false, delivered, at };
    runs.push(run);
    return run;
  };
  const runFor = ({ runId, delivered, at }: Extract<Row, { kind: 'output' }>): StoredRun => {
    if (delivered) return open(undefined, at, true);
    const known = byId.get(runId);
    // A run takes the prompt before it, unless it was under way already. An announcement's prompt is hidden.
    const unnamed = current && !current.id && !(current.prompt && isAnnouncement(runId)) && (!known || known.closed);
    // The claude-cli runtime leaves the run's id off every row but its last.
    if (current && (unnamed || (!runId && !current.closed))) return current;
    current = known ?? open(undefined, at);
    return current;
  };
  for (const row of rows) {
    if (row.kind === 'compaction') {
      trailing.push(...row.events);
    } else if (row.kind === 'prompt' && row.echo) {
      if (current?.events.length) current = undefined;
    } else if (row.kind === 'prompt') {
      const run = open(row, row.at);
      if (!row.steered) current = run;
    } else {
      const run = runFor(row);
      if (row.runId || row.closes) run.id ??= row.runId || row.entryId;
      if (run.id) byId.set(run.id, run);
      if (row.mirrored) mirroring.add(run);
      const isCopy = (event: RunEvent): boolean =>
        event.type === 'paragraph' && run.events.some((earlier) => isDeepStrictEqual(earlier, event));
      run.events.push(...trailing, ...row.events.filter((event) => !(mirroring.has(run) && isCopy(event))));
      run.closed = row.closes;
      run.at = row.at;
      trailing = [];
    }
  }
  return { runs, trailing };
}
