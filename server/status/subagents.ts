import { keepRead } from '../gateway/keep-read.ts';
import { allChildrenOf, previewsOf, recentChildrenOf } from '../gateway/subagents.ts';
import { reasonOf } from '../log.ts';
import { subagentName } from '../reply/card.ts';
import { shownText } from '../reply/shown-text.ts';
import { asLine, checkChild, recordChildRow, updateChild } from './child-index.ts';
import { readSession } from './context.ts';
import { type Feed, followRecords } from './feed.ts';
import type { SubagentRecord } from './records.ts';
import type { OwnChat, Sources } from './sources.ts';
import type { SubagentView, Views } from './views.ts';

const MOST_LISTED = 20;

export const nameOf = (child: SubagentRecord): string =>
  child.label ? subagentName(child.label, undefined) : (child.taskName ?? child.id);

/** The Gateway picks its summary by the error's class, so alone it can name the wrong cause. */
function errorOf({ cause, error, errorSummary }: SubagentRecord): string | undefined {
  const own = cause ?? error;
  return own && errorSummary && !own.includes(errorSummary) ? `${own} (${errorSummary})` : (own ?? errorSummary);
}

export function subagentView(child: SubagentRecord, family: readonly SubagentRecord[]): SubagentView {
  const { id: key, state, startedAt, endedAt, latest } = child;
  const parent = family.find((other) => other.id === child.parentKey);
  return {
    key,
    name: nameOf(child),
    state,
    startedAt,
    endedAt,
    latest,
    error: state === 'failed' ? errorOf(child) : undefined,
    parent: parent && { key: parent.id, name: nameOf(parent) },
  };
}

/** Brings the index up to date with a session's children, and with those whose end it may have missed. */
async function readChildren(sources: Sources, { chatId, sessionKey }: OwnChat): Promise<void> {
  const rows = await recentChildrenOf(sources.link, sessionKey);
  for (const row of rows) recordChildRow(sources, row);
  const doubtful = sources.records.subagents
    .list(chatId)
    .filter((child) => child.state === 'running' || !(child.parentKey || child.removed))
    .filter((child) => !rows.some((row) => row.key === child.id));
  await Promise.all(doubtful.map((child) => checkChild(sources, chatId, child.id)));
}

/** A session that is older than our store can have children that no push told of. */
async function importOlderChildren(sources: Sources, chat: OwnChat): Promise<void> {
  const { records, link } = sources;
  if (records.imports.get(chat.chatId, chat.sessionKey)) return;
  const session = await readSession(sources, chat);
  if (!session) return;
  if ((session.createdAt ?? 0) < records.since) {
    for (const row of await allChildrenOf(link, chat.sessionKey)) recordChildRow(sources, row);
  }
  records.imports.put(chat.chatId, { id: chat.sessionKey, at: Date.now() });
}

export function watchSubagents(sources: Sources, chat: OwnChat, feed: Feed<Views['subagents']>): void {
  const fail = (error: unknown): void => sources.log.warn(`Could not read older sub-agents: ${reasonOf(error)}`);
  keepRead(sources.link, { signal: feed.signal, fail }, () => importOlderChildren(sources, chat));
  followRecords(sources, chat, feed, {
    read: () => readChildren(sources, chat),
    view() {
      const family = sources.records.subagents.list(chat.chatId);
      return {
        subagents: family.slice(0, MOST_LISTED).map((child) => subagentView(child, family)),
        total: family.length,
        running: family.filter((child) => child.state === 'running').length,
      };
    },
  });
}

export function watchPreviews({ link, records }: Sources, { chatId }: OwnChat, feed: Feed<Views['previews']>): void {
  keepRead(link, feed, async () => {
    const listed = records.subagents.list(chatId).slice(0, MOST_LISTED);
    const keys = listed.filter((child) => child.parentKey && !child.removed).map((child) => child.id);
    for (const { key, task, latest } of keys.length > 0 ? await previewsOf(link, keys) : []) {
      const child = records.subagents.get(chatId, key);
      if (!child) continue;
      updateChild(records, chatId, key, {
        taskName: child.taskName ?? (task && subagentName(undefined, task)),
        // While it runs, its pushes are ahead of its transcript.
        latest: (child.state === 'running' && child.latest) || asLine(shownText(latest ?? '', true)) || child.latest,
      });
    }
    feed.publish({});
  });
}
