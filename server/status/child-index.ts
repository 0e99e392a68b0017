import type { Push } from '../gateway/pushes.ts';
import { isBusy, modelOf, type SessionRow } from '../gateway/session-row.ts';
import { DEEPEST_NESTING, isTask, taskOf } from '../gateway/subagents.ts';
import { subagentName } from '../reply/card.ts';
import type { RunEvent } from '../reply/reply.ts';
import { shownText } from '../reply/shown-text.ts';
import { cut } from '../reply/tools.ts';
import type { Records, SubagentRecord } from './records.ts';
import { Refusal, type Sources, savedChatOf } from './sources.ts';
import type { SubagentState } from './views.ts';

type Index = Pick<Sources, 'records' | 'chats'>;

const MOST_LINE_CHARACTERS = 400;
const MOST_TASK_CHARACTERS = 50_000;
const ENDINGS = new Map<string | undefined, SubagentState>([
  ['done', 'done'],
  ['failed', 'failed'],
  ['timeout', 'failed'],
  ['killed', 'stopped'],
]);

export const asLine = (text: string): string => cut(text.replace(/^⚠️\s*/, '').trim(), MOST_LINE_CHARACTERS);

export function updateChild(records: Records, chatId: string, key: string, change: Partial<SubagentRecord>): void {
  const known = records.subagents.get(chatId, key) ?? { id: key, at: Date.now(), state: 'ended' };
  records.subagents.put(chatId, { ...known, ...change });
}

/** The first task that is heard of stands: later prompts are messages. */
export function recordTask(records: Records, chatId: string, key: string, task: string): void {
  if (!task || records.subagentTasks.get(chatId, key)) return;
  records.subagentTasks.put(chatId, { id: key, at: Date.now(), task: cut(task.trim(), MOST_TASK_CHARACTERS) });
  updateChild(records, chatId, key, { taskName: subagentName(undefined, task) });
}

/** The chat from which a session is proved to descend. */
function chatOfChild(records: Records, key: string): string | undefined {
  const chatId = records.subagents.chatOf(key);
  return chatId && records.subagents.get(chatId, key)?.parentKey ? chatId : undefined;
}

const chatAbove = (index: Index, key: string): string | undefined =>
  savedChatOf(index, key) ?? chatOfChild(index.records, key);

/** Does nothing for a session that is no sub-agent of a chat of ours. */
export function recordChildRow(index: Index, row: SessionRow): void {
  // A cloned chat's session names the original as its parent too.
  const chatId = row.spawnedBy && !index.chats.chatOf(row.key) ? chatAbove(index, row.spawnedBy) : undefined;
  if (!chatId) return;
  const running = isBusy(row);
  const tokens = (row.inputTokens ?? 0) + (row.outputTokens ?? 0);
  const restarted = running && index.records.subagents.get(chatId, row.key)?.state !== 'running';
  updateChild(index.records, chatId, row.key, {
    ...(row.createdAt && { at: row.createdAt }),
    ...(restarted && { cause: undefined, error: undefined }),
    ...(tokens > 0 && { lastRunSpend: { tokens, dollars: row.estimatedCostUsd ?? 0 } }),
    state: running ? 'running' : (ENDINGS.get(row.status) ?? 'ended'),
    parentKey: row.spawnedBy,
    label: row.label,
    model: modelOf(row),
    runtime: row.agentRuntime?.id,
    startedAt: row.startedAt ?? row.createdAt,
    endedAt: running ? undefined : (row.endedAt ?? row.updatedAt),
    errorSummary: row.lastRunError && asLine(row.lastRunError),
  });
}

export function recordChildRemoval(records: Records, chatId: string, key: string): void {
  const state = records.subagents.get(chatId, key)?.state;
  if (state) updateChild(records, chatId, key, { removed: true, state: state === 'running' ? 'ended' : state });
}

/** Only finished stretches of text, so that streaming writes nothing. A live `whole-text` starts at the run's start. */
function saidIn(event: RunEvent, stored: boolean): string {
  if (event.type === 'paragraph' || event.type === 'preamble') return event.text;
  return event.type === 'whole-text' && stored ? event.all : '';
}

function newsOf(event: RunEvent, stored: boolean): Partial<SubagentRecord> {
  if (event.type === 'model-failure') return { cause: asLine(event.cause) };
  if (event.type === 'end') return event.error ? { error: asLine(event.error) } : {};
  const latest = asLine(shownText(saidIn(event, stored), true));
  return latest ? { latest } : {};
}

function recordNews(records: Records, key: string, events: readonly RunEvent[], stored: boolean): void {
  const news: Partial<SubagentRecord> = Object.assign({}, ...events.map((event) => newsOf(event, stored)));
  // Most pushes are streamed text, and end here without a look at the store.
  const chatId = Object.keys(news).length > 0 ? chatOfChild(records, key) : undefined;
  if (chatId) updateChild(records, chatId, key, news);
}

export function recordChildPush(index: Index, push: Push): void {
  const { records } = index;
  const key = push.sessionKey;
  if (push.kind === 'session') recordChildRow(index, push.session);
  else if (push.kind === 'run') recordNews(records, key, push.events, false);
  else if (push.kind === 'deleted') {
    const chatId = records.subagents.chatOf(key);
    if (chatId) recordChildRemoval(records, chatId, key);
  } else if (push.row.kind === 'prompt') {
    const chatId = chatOfChild(records, key);
    if (chatId && isTask(push.row.text)) recordTask(records, chatId, key, taskOf(push.row.text));
  } else recordNews(records, key, push.row.events, true);
}

/** Asks the Gateway about a sub-agent that its pushes and lists left in doubt. */
export async function checkChild(sources: Sources, chatId: string, key: string): Promise<void> {
  const row = await sources.sessions.describe(key);
  if (row) recordChildRow(sources, row);
  else recordChildRemoval(sources.records, chatId, key);
}

/** Throws unless the session descends from the chat. */
export async function proveChild(sources: Sources, chatId: string, key: string): Promise<SubagentRecord> {
  const line: SessionRow[] = [];
  for (let next: string | undefined = key; next && !chatAbove(sources, next) && line.length < DEEPEST_NESTING; ) {
    const row: SessionRow | undefined = await sources.sessions.describe(next);
    if (row) line.unshift(row);
    else if (next === key) recordChildRemoval(sources.records, chatId, key);
    next = row?.spawnedBy;
  }
  for (const row of line) recordChildRow(sources, row);
  const child = sources.records.subagents.get(chatId, key);
  // A removed session has nothing left to read or to act on.
  if (child?.parentKey || (child?.removed && line.length === 0)) return child;
  throw new Refusal('That is not a sub-agent of this chat.');
}
