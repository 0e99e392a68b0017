import { z } from 'zod';
import { lenient, maybeFlag, maybeNumber, maybeText } from '../lenient.ts';
import { mediaPart } from '../reply/media.ts';
import type { RunEvent } from '../reply/reply.ts';
import { parseRow, type Row, usageSchema } from './rows.ts';
import { type SessionRow, sessionRowSchema } from './session-row.ts';
import { contentTextSchema, parseToolFrame } from './tool-frames.ts';

/** What the Gateway tells us about a session, in our terms. */
export type Push = { sessionKey: string } & (
  | { kind: 'run'; runId: string; events: RunEvent[] }
  | { kind: 'row'; row: Row }
  /** `unseenRows`: the transcript changed in a way that no other push describes. */
  | { kind: 'session'; session: SessionRow; unseenRows: boolean }
  | { kind: 'deleted' }
);

/** The Gateway's stock sentence for a run that used tools and then chose to say nothing. Only its row has a key. */
const FILLER = 'The tool run finished, but no final summary was produced.';

const envelopeSchema = z.object({ sessionKey: z.string(), runId: z.string(), isHeartbeat: maybeFlag });

const chatSchema = z.object({
  ...envelopeSchema.shape,
  state: z.string(),
  stopReason: maybeText,
  errorMessage: maybeText,
  message: lenient(z.object({ content: contentTextSchema, usage: lenient(usageSchema) })),
});

const sideResultSchema = z.object({ ...envelopeSchema.shape, text: z.string() });

const agentSchema = z.object({
  ...envelopeSchema.shape,
  stream: z.string(),
  seq: maybeNumber,
  ts: maybeNumber,
  data: z.unknown(),
});

const agentDataSchema = z.object({
  phase: maybeText,
  text: maybeText,
  delta: maybeText,
  replace: maybeFlag,
  progressText: maybeText,
  message: maybeText,
  kind: maybeText,
  type: maybeText,
  itemId: maybeText,
  completed: maybeFlag,
  outcome: maybeText,
  mediaUrls: lenient(z.array(z.string())),
  fallbackStepFromFailureDetail: maybeText,
  steps: lenient(
    z.array(z.object({ step: z.string(), status: z.enum(['pending', 'in_progress', 'completed']).catch('pending') })),
  ),
});

const changedSchema = z.object({
  sessionKey: z.string(),
  reason: maybeText,
  phase: maybeText,
  session: lenient(sessionRowSchema),
});

const messageSchema = z.object({ sessionKey: z.string(), message: z.unknown() });

/** Undefined for a frame that says nothing we use: the Gateway has many kinds, and keeps adding more. */
export function parsePush(event: string, payload: unknown): Push | undefined {
  switch (event) {
    case 'chat': {
      if (repeatsAssistant(payload)) return undefined;
      const frame = chatSchema.safeParse(payload).data;
      return frame && runPush(frame, chatEvents(frame));
    }
    case 'chat.side_result': {
      // The answer to `/btw`, which the session does not keep.
      const frame = sideResultSchema.safeParse(payload).data;
      return frame && runPush(frame, [{ type: 'paragraph', text: frame.text }]);
    }
    case 'agent':
    case 'session.tool': {
      const frame = agentSchema.safeParse(payload).data;
      return frame && runPush(frame, agentEvents(frame));
    }
    case 'session.message': {
      const frame = messageSchema.safeParse(payload).data;
      const row = frame && parseRow(frame.message);
      return row && { kind: 'row', sessionKey: frame.sessionKey, row };
    }
    case 'sessions.changed': {
      const frame = changedSchema.safeParse(payload).data;
      if (frame?.reason === 'delete') return { kind: 'deleted', sessionKey: frame.sessionKey };
      if (!frame) return undefined;
      const { sessionKey, phase } = frame;
      // Such an end still says `running`, and no settled row follows it.
      const unsettled = phase === 'end' && frame.session?.hasActiveRun === undefined;
      const session = frame.session ?? (unsettled ? sessionRowSchema.parse({ key: sessionKey }) : undefined);
      return session && { kind: 'session', sessionKey, session, unseenRows: unsettled || phase === 'message' };
    }
    default:
      return undefined;
  }
}

/**
 * Half of all frames. Such a delta repeats the `assistant` stream, but runs its segments together and keeps only the
 * last 500,000 characters.
 */
const repeatsAssistant = (payload: unknown): boolean => Object(payload).state === 'delta';

function runPush(frame: z.infer<typeof envelopeSchema>, events: RunEvent[]): Push | undefined {
  // Whether a heartbeat had anything to say is known only from what it stores.
  if (frame.isHeartbeat) return undefined;
  return { kind: 'run', sessionKey: frame.sessionKey, runId: frame.runId, events };
}

function chatEvents({ state, message, stopReason, errorMessage }: z.infer<typeof chatSchema>): RunEvent[] {
  const said: RunEvent[] = [];
  if (message && !message.content.startsWith(FILLER)) {
    said.push({ type: 'whole-text', all: message.content });
    if (message.usage?.contextTokens) said.push({ type: 'usage', usage: message.usage });
  }
  switch (state) {
    case 'final':
      return [...said, { type: 'end', outcome: 'done' }];
    case 'aborted':
      // With the reason `stop` nobody stopped it: the model said nothing, and an error is about to follow.
      return [
        ...said,
        { type: 'end', outcome: stopReason === 'stop' ? 'done' : 'stopped', cut: stopReason === 'restart' },
      ];
    case 'error':
      // On claude-cli this follows the end of a run that chose to say nothing.
      if (errorMessage?.includes('did not produce a visible reply')) return [{ type: 'end', outcome: 'done' }];
      return [{ type: 'end', outcome: 'failed', error: errorMessage }];
    default:
      return [];
  }
}

function agentEvents({ stream, data: raw, seq, ts = 0, runId }: z.infer<typeof agentSchema>): RunEvent[] {
  if (stream === 'tool') return parseToolFrame(raw, `${seq ?? ts}`);
  const data = agentDataSchema.safeParse(raw).data;
  if (!data) return [];
  switch (stream) {
    case 'assistant':
      return assistantEvents(data);
    case 'item':
      if (data.kind === 'preamble') return [{ type: 'preamble', text: data.progressText ?? '' }];
      return ['assistant', 'message', 'output'].includes(data.kind ?? '')
        ? [{ type: 'whole-text', all: data.text ?? '' }]
        : [];
    case 'thinking':
      return data.text ? [{ type: 'reasoning', text: data.text, at: ts }] : [];
    case 'plan':
      return [{ type: 'plan', steps: (data.steps ?? []).map(({ step, status }) => ({ text: step, status })) }];
    case 'run_status':
      return data.phase === 'retrying' ? [{ type: 'waiting', text: data.message }] : [];
    case 'lifecycle':
      return data.fallbackStepFromFailureDetail
        ? [{ type: 'model-failure', cause: data.fallbackStepFromFailureDetail }]
        : [];
    case 'compaction':
      return [
        {
          type: 'compaction',
          part: { kind: 'compaction', id: `compaction:${runId}:${seq}`, state: compactionState(data) },
        },
      ];
    case 'codex_app_server.item':
      return data.phase === 'completed' && data.type === 'imageGeneration'
        ? [{ type: 'media', part: { kind: 'media', id: `media:${data.itemId ?? seq}`, name: 'image' } }]
        : [];
    default:
      return [];
  }
}

function assistantEvents({
  text,
  delta,
  replace,
  itemId: segment = '',
  mediaUrls = [],
}: z.infer<typeof agentDataSchema>): RunEvent[] {
  const events: RunEvent[] = replace ? [{ type: 'withdraw' }] : [];
  if (text !== undefined) events.push({ type: 'text', segment, all: text });
  else if (delta) events.push({ type: 'more-text', segment, text: delta });
  return [...events, ...mediaUrls.map((path): RunEvent => ({ type: 'media', part: mediaPart(path) }))];
}

function compactionState(data: z.infer<typeof agentDataSchema>): 'running' | 'done' | 'failed' | 'skipped' | 'stopped' {
  if (data.phase !== 'end') return 'running';
  if (data.completed) return 'done';
  if (data.outcome === 'skipped') return 'skipped';
  return data.outcome === 'aborted' ? 'stopped' : 'failed';
}

/** The events that `chat.history` keeps of a run under way have the shape of live ones. */
export function inFlightEvents(sessionKey: string, frames: object[]): RunEvent[] {
  return frames.flatMap((frame) => {
    const push = parsePush('agent', { ...frame, sessionKey });
    // Its preambles are in the transcript, and would be added a second time after their calls.
    return push?.kind === 'run' ? push.events.filter((event) => event.type !== 'preamble' && !isInnerCall(event)) : [];
  });
}

/** `chat.history` keeps such a call without its parent's id, so it would get a card beside its wrapper's. */
const isInnerCall = (event: RunEvent): boolean => 'id' in event && event.id?.startsWith('tool_search_code:') === true;
