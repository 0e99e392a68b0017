import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { maybeFlag, maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';
import type { Row } from './rows.ts';
import { type SessionRow, sessionRowSchema } from './session-row.ts';
import { rowsOfPage } from './transcript.ts';

type Link = Pick<GatewayLink, 'request'>;

/** Bounds a walk from a sub-agent up to its chat. The Gateway allows five levels. */
export const DEEPEST_NESTING = 10;

const PAGE = 200;
const TASK_MARK = '[Subagent Task]\n';
const TASK_CLOSING = /\n+Begin\. Execute the assigned task to completion\.\s*$/;

const listSchema = z.object({ sessions: z.array(sessionRowSchema), hasMore: maybeFlag });

export const isTask = (prompt: string): boolean => prompt.includes(TASK_MARK);

/** The task alone, where the Gateway stores it inside its own instructions. */
export function taskOf(prompt: string): string {
  const start = prompt.indexOf(TASK_MARK);
  return (start < 0 ? prompt : prompt.slice(start + TASK_MARK.length).replace(TASK_CLOSING, '')).trim();
}

/** The Gateway keeps an ended child in this list for 30 minutes. */
export async function recentChildrenOf(link: Link, spawnedBy: string): Promise<SessionRow[]> {
  return (await link.request('sessions.list', { spawnedBy, limit: PAGE }, listSchema)).sessions;
}

export async function allChildrenOf(link: Link, spawnedBy: string): Promise<SessionRow[]> {
  const children: SessionRow[] = [];
  for (let offset = 0; ; offset += PAGE) {
    const { sessions, hasMore } = await link.request('sessions.list', { limit: PAGE, offset }, listSchema);
    children.push(...sessions.filter((row) => row.spawnedBy === spawnedBy));
    if (!hasMore) return children;
  }
}

export type Preview = { key: string; task: string | undefined; latest: string | undefined };

const previewsSchema = z.object({
  previews: z.array(z.object({ key: z.string(), items: z.array(z.object({ role: maybeText, text: z.string() })) })),
});

/** Each text is clipped, and the task is there only while the run is short. */
export async function previewsOf(link: Link, keys: string[]): Promise<Preview[]> {
  const { previews } = await link.request('sessions.preview', { keys, limit: 12, maxChars: 600 }, previewsSchema);
  return previews.map(({ key, items }) => {
    const prompt = items.find((item) => item.role === 'user' && isTask(item.text));
    return {
      key,
      task: prompt && taskOf(prompt.text),
      latest: items.findLast((item) => item.role === 'assistant')?.text,
    };
  });
}

const countedPageSchema = z.looseObject({ totalMessages: z.number().catch(0) });

/** One row of a transcript, counted back from the newest, and the length of the whole. */
export async function rowAt(link: Link, sessionKey: string, offset: number): Promise<{ row?: Row; total: number }> {
  const page = await link.request(
    'chat.history',
    { sessionKey, limit: 1, offset, maxChars: 100_000 },
    countedPageSchema,
  );
  return { row: rowsOfPage(page)[0], total: page.totalMessages };
}

export async function stopSubagent(link: Link, key: string): Promise<void> {
  const { status } = await link.request('sessions.abort', { key, clearQueued: true }, z.object({ status: maybeText }));
  if (status === 'no-active-run') throw new Error('The Gateway has no run of this sub-agent to stop.');
}

/** The Gateway holds a message for a running sub-agent until that run has ended. */
export async function messageSubagent(link: Link, key: string, message: string): Promise<void> {
  // Unlike `chat.send`, this also resumes a paused sub-agent, so that its result still reaches its parent.
  await link.request('sessions.send', { key, message, idempotencyKey: randomUUID() }, z.unknown());
}
