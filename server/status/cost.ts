import { keepRead } from '../gateway/keep-read.ts';
import { isRefusal } from '../gateway/link.ts';
import { type Spend, spendOf } from '../gateway/usage.ts';
import { updateChild } from './child-index.ts';
import { turnsOf } from './context.ts';
import { type Feed, onRecords, onSettled } from './feed.ts';
import type { SubagentRecord } from './records.ts';
import type { OwnChat, Sources } from './sources.ts';
import { nameOf } from './subagents.ts';
import type { CostView } from './views.ts';

/** Undefined for a session that has no transcript, yet or any more. */
async function readSpend({ link }: Sources, key: string): Promise<Spend | undefined> {
  try {
    return await spendOf(link, key);
  } catch (error) {
    if (isRefusal(error) && /no transcript/i.test(error.message)) return undefined;
    throw error;
  }
}

const needsReading = ({ parentKey, removed, state, spend, endedAt }: SubagentRecord): boolean =>
  parentKey !== undefined && !removed && (state === 'running' || !spend || spend.until !== endedAt);

/** A reading that was taken while it still ran may be less than what its last row says. */
const spendShown = ({ spend, lastRunSpend }: SubagentRecord): Spend | undefined =>
  spend && spend.tokens >= (lastRunSpend?.tokens ?? 0)
    ? { tokens: spend.tokens, dollars: spend.dollars }
    : lastRunSpend;

export function watchCost(sources: Sources, chat: OwnChat, feed: Feed<CostView>): void {
  const { records } = sources;
  const { chatId, sessionKey } = chat;
  let own: Spend | undefined;
  function publish(): void {
    if (!own) return;
    const subagents = records.subagents
      .list(chatId)
      .map((child) => ({ key: child.id, name: nameOf(child), spend: spendShown(child) }));
    feed.publish({ chat: own, subagents, turns: turnsOf(records, chat).toReversed() });
  }
  const readAgain = keepRead(sources.link, feed, async () => {
    const spend = (await readSpend(sources, sessionKey)) ?? { tokens: 0, dollars: 0 };
    // One at a time: each read is a whole transcript, in the one process that serves every chat.
    for (const { id, endedAt } of records.subagents.list(chatId).filter(needsReading)) {
      if (feed.signal.aborted) return;
      const share = await readSpend(sources, id);
      if (share) updateChild(records, chatId, id, { spend: { ...share, until: endedAt } });
    }
    own = spend;
    publish();
  });
  onRecords(sources, chatId, feed.signal, publish);
  onSettled(sources, (key) => key === sessionKey || records.subagents.chatOf(key) === chatId, feed.signal, readAgain);
}
