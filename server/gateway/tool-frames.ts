import { z } from 'zod';
import { lenient, maybeFlag, maybeNumber, maybeText } from '../lenient.ts';
import type { RunEvent } from '../reply/reply.ts';

/** Tools that only dispatch to another, named in their `id` argument. */
const WRAPPERS = ['tool_call', 'dispatch_action'];
const wrapperArgsSchema = z.object({ id: z.string(), args: z.unknown().optional() });

/** A string or a list of blocks, as the text in it. */
export const contentTextSchema = z
  .union([
    z.string(),
    z
      .array(z.object({ type: maybeText, text: maybeText }).catch({ type: undefined, text: undefined }))
      .transform((blocks) =>
        blocks.flatMap(({ text, type }) => text ?? (type === 'image' ? '[image]' : [])).join('\n'),
      ),
  ])
  .catch('');

const ownResultSchema = z.union([
  z.object({ content: contentTextSchema, details: lenient(z.object({ exitCode: maybeNumber, status: maybeText })) }),
  contentTextSchema.transform((content) => ({ content, details: undefined })),
]);

const wrappedResultSchema = z
  .object({ tool: z.union([z.string(), z.object({})]), result: ownResultSchema })
  .transform(({ result }) => result);

/** `chat.history` leaves out the arguments and results of a run under way, if they are large or nobody sent its message. */
const resultSchema = z.union([wrappedResultSchema, ownResultSchema]).optional();

const toolFrameSchema = z.object({
  phase: z.string(),
  name: maybeText,
  toolCallId: maybeText,
  parentToolCallId: maybeText,
  args: z.unknown().optional(),
  partialResult: resultSchema,
  result: resultSchema,
  isError: maybeFlag,
});

/** The claude-cli runtime reaches OpenClaw's tools over MCP, and stores them under that name. */
const bareName = (name: string): string => name.replace(/^mcp__openclaw__/, '');

export function toolStart(id: string, name: string, args: unknown, parentId?: string): RunEvent {
  const inner = WRAPPERS.includes(bareName(name)) ? wrapperArgsSchema.safeParse(args).data : undefined;
  if (!inner) return { type: 'tool-start', id, parentId, name: bareName(name), args };
  return {
    type: 'tool-start',
    id,
    name: inner.id.slice(inner.id.lastIndexOf(':') + 1),
    args: inner.args,
    wrapped: true,
  };
}

/** `position` names a call that came without an id. */
export function parseToolFrame(data: unknown, position: string): RunEvent[] {
  const frame = toolFrameSchema.safeParse(data).data;
  if (!frame) return [];
  const { toolCallId: id, parentToolCallId: parentId, name, result } = frame;
  switch (frame.phase) {
    case 'start':
      return [toolStart(id ?? `call-${position}`, name ?? 'tool', frame.args, parentId)];
    case 'update':
      return id ? [{ type: 'tool-progress', id, parentId, text: frame.partialResult?.content ?? '' }] : [];
    case 'result': {
      // A command that exits with an error code is not an error to the Gateway.
      const { exitCode, status } = result?.details ?? {};
      const failed = frame.isError === true || Boolean(exitCode) || status === 'failed';
      return [{ type: 'tool-result', id, parentId, name: name && bareName(name), text: result?.content, failed }];
    }
    default:
      return [];
  }
}
