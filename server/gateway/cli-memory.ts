import { z } from 'zod';
import { lenient, maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';
import { type SessionRow, sessionRowSchema } from './session-row.ts';

const rowSchema = z.object({
  role: z.string(),
  content: z
    .union([z.string(), z.array(z.object({ type: z.string(), id: maybeText, tool_use_id: maybeText }))])
    .catch(''),
  idempotencyKey: maybeText,
  provenance: lenient(z.object({})),
  __openclaw: lenient(z.object({ importedFrom: maybeText })),
});

const pageSchema = z.object({ messages: z.array(rowSchema), sessionInfo: lenient(sessionRowSchema) });

type Row = z.infer<typeof rowSchema>;

const ROWS = 200;

export const runsOnClaudeCli = (session: SessionRow | undefined): boolean => session?.agentRuntime?.id === 'claude-cli';

/**
 * Claude Code keeps a conversation of its own. After a rewind, an automation, turns on another runtime or a call that
 * never returned, the Gateway starts an empty one, and under a Claude login does not replay the session into it.
 * The rows that `chat.history` imports show what the current one holds.
 */
export async function startsBlank(
  link: Pick<GatewayLink, 'request'>,
  sessionKey: string,
  isResume: (runId: string) => boolean,
): Promise<boolean> {
  const { messages, sessionInfo } = await link.request('chat.history', { sessionKey, limit: ROWS }, pageSchema);
  if (!runsOnClaudeCli(sessionInfo)) return false;
  const isTurn = ({ role, content, idempotencyKey: key, provenance }: Row): boolean =>
    role === 'user' &&
    key !== undefined &&
    !provenance &&
    !isResume(key.replace(/:user$/, '')) &&
    !(typeof content === 'string' && content.startsWith('/'));
  const since = messages.slice(Math.max(messages.findLastIndex(isTurn), 0));
  // Claude Code's copy of the turn is either merged with the Gateway's row, or follows it.
  const isKnown = since.slice(0, 2).some((row) => row.__openclaw?.importedFrom);
  const blocks = since.flatMap(({ content }) => (typeof content === 'string' ? [] : content));
  const returned = new Set(blocks.map((block) => block.tool_use_id));
  return !isKnown || blocks.some((block) => block.type === 'toolcall' && !returned.has(block.id));
}
