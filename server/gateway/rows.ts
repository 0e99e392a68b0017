import { z } from 'zod';
import { lenient, maybeFlag, maybeNumber, maybeText } from '../lenient.ts';
import { mediaPart } from '../reply/media.ts';
import type { RunEvent, Usage } from '../reply/reply.ts';
import { mediaPathsIn, shownText } from '../reply/shown-text.ts';
import { contentTextSchema, toolStart } from './tool-frames.ts';

/** A transcript row, from `chat.history` or a `session.message` push. */
export type Row = { entryId: string; at: number } & (
  | {
      kind: 'prompt';
      /** The key that it was sent with, which for our own turns is the run's id. */
      key: string | undefined;
      text: string;
      /** The Gateway's own order to continue a run that a restart cut. */
      recovery: boolean;
      /** It joined a run that was under way. */
      steered: boolean;
      /** Claude Code's own copy of a prompt, which the Gateway did not recognise or keeps hidden. */
      echo: boolean;
    }
  | {
      kind: 'output';
      runId: string;
      events: RunEvent[];
      /** The run's last row. */
      closes: boolean;
      /** An automation's result, which was delivered to the session without a run there. */
      delivered: boolean;
      /** It was sent with the `message` tool, whose text can be stored twice. */
      mirrored: boolean;
      truncated: boolean;
    }
  | { kind: 'compaction'; events: RunEvent[] }
);

export const usageSchema = z
  .object({
    input: z.number().catch(0),
    output: z.number().catch(0),
    cacheRead: z.number().catch(0),
    cacheWrite: z.number().catch(0),
    totalTokens: z.number().catch(0),
    contextUsage: lenient(z.object({ promptTokens: z.number() })),
  })
  .transform(({ input, output, cacheRead, cacheWrite, totalTokens, contextUsage }): Usage => {
    const inputTokens = input + cacheRead + cacheWrite || Math.max(totalTokens - output, 0);
    return { inputTokens, outputTokens: output, contextTokens: contextUsage?.promptTokens ?? inputTokens };
  });

const blockSchema = z.object({
  type: z.string(),
  text: maybeText,
  thinking: maybeText,
  id: maybeText,
  name: maybeText,
  arguments: z.unknown().optional(),
  runId: maybeText,
  toolCallId: maybeText,
  tool_use_id: maybeText,
  parentToolCallId: maybeText,
  content: contentTextSchema,
  isError: maybeFlag,
  is_error: maybeFlag,
  url: maybeText,
  alt: maybeText,
  attachment: lenient(z.object({ url: maybeText, label: maybeText, code: maybeText })),
});

const rowSchema = z.object({
  role: z.string(),
  content: z
    .union([z.string().transform((text) => [blockSchema.parse({ type: 'text', text })]), z.array(blockSchema)])
    .catch([]),
  timestamp: maybeNumber,
  idempotencyKey: maybeText,
  stopReason: maybeText,
  errorMessage: maybeText,
  toolCallId: maybeText,
  toolName: maybeText,
  isError: maybeFlag,
  customType: maybeText,
  usage: lenient(usageSchema),
  provenance: lenient(z.object({ sourceTool: maybeText })),
  openclawAbort: lenient(z.object({})),
  openclawAutomation: lenient(z.object({ runId: maybeText })),
  __openclaw: z
    .object({
      id: maybeText,
      runId: maybeText,
      idempotencyKey: maybeText,
      recordTimestampMs: maybeNumber,
      kind: maybeText,
      tokensBefore: maybeNumber,
      tokensAfter: maybeNumber,
      steerTargetRunId: maybeText,
      truncated: maybeFlag,
      importedFrom: maybeText,
      seq: maybeNumber,
    })
    .partial()
    .catch({}),
});

type Block = z.infer<typeof blockSchema>;
type WireRow = z.infer<typeof rowSchema>;

/** Marks the Gateway's stock sentence for a run that used tools and then chose to say nothing. */
const FILLER_KEY_SUFFIX = ':settled-finalization-fallback';
const CLI_CLOSER_PREFIX = 'cli-assistant:';
/** What Claude Code tells itself in the middle of a run. */
const CLI_NOTICES = ['claude_cli_task_notification', 'cli_harness_context'];
const MEDIA_KEY = /:assistant-media(:\d+)?$/;
const KEY_SUFFIX = /:(assistant|terminal-error|settled-finalization-fallback|assistant-media(:\d+)?|message-tool:.*)$/;

/** `failedCalls` comes from the history's activity list: a stored result has no exit code. */
export function parseRow(message: unknown, failedCalls: ReadonlySet<string> = new Set()): Row | undefined {
  const row = rowSchema.safeParse(message).data;
  if (!row) return undefined;
  const meta = row.__openclaw;
  const key = row.idempotencyKey ?? meta.idempotencyKey;
  const at = meta.recordTimestampMs ?? row.timestamp ?? 0;
  const entryId = meta.id ?? `${key ?? row.role}@${at}`;

  if (meta.kind === 'compaction') {
    const { tokensBefore, tokensAfter } = meta;
    const part = { kind: 'compaction', id: entryId, state: 'done', tokensBefore, tokensAfter } as const;
    return { kind: 'compaction', entryId, at, events: [{ type: 'compaction', part }] };
  }
  // The Gateway mixes in the rows of Claude Code's own transcript, which know nothing of runs.
  const foreign = meta.importedFrom !== undefined && key === undefined && meta.seq === undefined;
  const isResult = row.content.some((block) => block.type === 'tool_result');
  // An automation's or another session's prompt is stored with the role `assistant`.
  if ((row.role === 'user' && !isResult) || key?.endsWith(':user')) {
    if (foreign && CLI_NOTICES.includes(row.provenance?.sourceTool ?? '')) return undefined;
    return {
      kind: 'prompt',
      entryId,
      at,
      key: key?.replace(/:user$/, ''),
      text: textOf(row),
      recovery: row.provenance?.sourceTool === 'main_session_restart_recovery',
      steered: meta.steerTargetRunId !== undefined,
      echo: foreign,
    };
  }
  // A run that the Gateway aborted in order to restart is not over: it is continued afterwards.
  if (row.role === 'system' || (row.stopReason === 'aborted' && row.errorMessage?.includes('restart')))
    return undefined;
  const keyedRun = key?.replace(CLI_CLOSER_PREFIX, '').replace(KEY_SUFFIX, '') ?? row.openclawAutomation?.runId;
  const delivered = row.openclawAutomation !== undefined;
  // A parent that yields to its sub-agents stores nothing after that call's result.
  const yields = row.toolName === 'sessions_yield' && !row.isError;
  const stops = yields || (!foreign && (row.stopReason ?? 'toolUse') !== 'toolUse');
  return {
    kind: 'output',
    entryId,
    at,
    runId: meta.runId ?? row.content.find((block) => block.runId)?.runId ?? keyedRun ?? '',
    events: eventsOf(row, key, at, failedCalls),
    closes: row.customType === 'run-failed-before-reply' || stops || delivered,
    delivered,
    mirrored: key?.includes(':message-tool:') === true,
    truncated: meta.truncated === true && row.role === 'assistant',
  };
}

function textOf(row: WireRow): string {
  return contentTextSchema.parse(row.content.filter((block) => block.type === 'text'));
}

function eventsOf(row: WireRow, key: string | undefined, at: number, failedCalls: ReadonlySet<string>): RunEvent[] {
  if (row.role === 'toolResult') {
    const failed = row.isError === true || failedCalls.has(row.toolCallId ?? '');
    return [{ type: 'tool-result', id: row.toolCallId, text: contentTextSchema.parse(row.content), failed }];
  }
  if (row.stopReason === 'error' || row.customType === 'run-failed-before-reply') {
    // The error comes first, then whatever text the run had produced.
    const [error = '', ...said] = textOf(row).split('\n\n');
    return [
      { type: 'whole-text', all: said.join('\n\n') },
      { type: 'end', outcome: 'failed', error },
    ];
  }
  if (key?.endsWith(FILLER_KEY_SUFFIX)) return [];
  const usage: RunEvent[] = row.usage?.contextTokens ? [{ type: 'usage', usage: row.usage }] : [];
  // These rows repeat all of the run's text, what earlier rows hold too.
  // A closer that is the same as one of Claude Code's rows is listed in its place.
  const isCloser = key?.startsWith(CLI_CLOSER_PREFIX) === true && row.__openclaw.importedFrom === undefined;
  const repeats = row.openclawAbort !== undefined || isCloser || MEDIA_KEY.test(key ?? '');
  const blocks = withTextJoined(row.content).flatMap((block) => blockEvents(block, repeats, at, failedCalls));
  const stopped = row.openclawAbort !== undefined || row.stopReason === 'aborted';
  return [...blocks, ...usage, ...(stopped ? [{ type: 'end', outcome: 'stopped' } as const] : [])];
}

/** A stored file splits the text that named it, which streamed as one. */
function withTextJoined(blocks: Block[]): Block[] {
  const joined: Block[] = [];
  for (const block of blocks) {
    const before = joined.findLastIndex(({ type }) => !['image', 'attachment', 'attachment_error'].includes(type));
    const split = block.type === 'text' && joined[before]?.type === 'text' && before < joined.length - 1;
    if (split) joined[before] = { ...block, text: `${joined[before]?.text}\n${block.text}` };
    else joined.push(block);
  }
  return joined;
}

function blockEvents(block: Block, repeats: boolean, at: number, failedCalls: ReadonlySet<string>): RunEvent[] {
  const parentId = block.parentToolCallId;
  switch (block.type.toLowerCase()) {
    case 'text': {
      // The live stream has sentinels and `MEDIA:` lines taken out already, and the two must line up.
      const text = shownText(block.text ?? '', true);
      const media = mediaPathsIn(block.text ?? '').map((path): RunEvent => ({ type: 'media', part: mediaPart(path) }));
      return [repeats ? { type: 'whole-text', all: text } : { type: 'paragraph', text }, ...media];
    }
    case 'thinking':
      return [{ type: 'reasoning', text: block.thinking ?? '', at }];
    case 'toolcall':
      return [toolStart(block.id ?? `call-${at}`, block.name ?? 'tool', block.arguments, parentId)];
    case 'toolresult':
    case 'tool_result': {
      const id = block.toolCallId ?? block.tool_use_id;
      const failed = (block.isError ?? block.is_error) === true || failedCalls.has(id ?? '');
      return [{ type: 'tool-result', id, parentId, text: block.content, failed }];
    }
    case 'image':
    case 'attachment':
    case 'attachment_error': {
      const storedAt = block.attachment?.url ?? block.url;
      const name = block.attachment?.label ?? block.alt ?? 'image';
      const part = { kind: 'media', id: `media:${storedAt ?? name}`, name } as const;
      return [
        {
          type: 'media',
          part: storedAt ? { ...part, storedAt } : { ...part, problem: block.attachment?.code ?? 'not stored' },
        },
      ];
    }
    default:
      return [];
  }
}
