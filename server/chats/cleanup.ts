import { automationsOf, removeAutomation } from '../gateway/automations.ts';
import { lastingRefusal } from '../gateway/sessions.ts';
import { reasonOf } from '../log.ts';
import type { ChatContext } from './context.ts';

/** A temporary chat that its tab has left sends no word, so its session goes after this long without a message. */
const TEMPORARY_IDLE_MS = 30 * 60 * 1000;
const OWNERS_PER_CALL = 500;

/** Removes from the Gateway the sessions that we have discarded, with their runs and automations. */
export async function removeDiscarded({ link, sessions, chatStore, log }: ChatContext): Promise<void> {
  for (const key of link.state.up ? chatStore.discarded() : []) {
    try {
      for (const job of await automationsOf(link, key)) await removeAutomation(link, job.id);
      await sessions.remove(key);
    } catch (error) {
      log.warn({ sessionKey: key }, `Could not remove a session: ${reasonOf(error)}`);
      if (lastingRefusal(error) === undefined) continue;
    }
    chatStore.removed(key);
  }
}

/**
 * Those of the chats that were deleted. Rejects if Open WebUI cannot say. Unless it has just deleted their owner, one
 * that does not know the owner either is another Open WebUI, or one on an empty volume, and proves nothing.
 */
export async function deletedAmong(
  { host, chatStore }: ChatContext,
  chatIds: string[],
  deletedUserId?: string,
): Promise<string[]> {
  const deleted: string[] = [];
  const ownerOf = (chatId: string): string => chatStore.sessionsOf(chatId)[0]?.ownerId ?? '';
  for (let start = 0; start < chatIds.length; start += OWNERS_PER_CALL) {
    const batch = chatIds.slice(start, start + OWNERS_PER_CALL);
    const owners = await host.owners(batch);
    const missing = batch.filter((chatId) => !Object.hasOwn(owners, chatId));
    if (missing.length === 0) continue;
    const users = await host.knownUsers(missing.map(ownerOf));
    deleted.push(...missing.filter((chatId) => [...users, deletedUserId].includes(ownerOf(chatId))));
  }
  return deleted;
}

/** The sessions of temporary chats whose tab has closed or gone quiet, and of API calls. */
export async function abandonedSessions({ chatStore, host }: ChatContext): Promise<string[]> {
  const unsaved = chatStore.unsavedSessions();
  const chatIds = unsaved.map((session) => session.chatId);
  if (chatIds.length === 0) return [];
  const open = await host.openTemporaryChats(chatIds).catch(() => chatIds);
  const idleBefore = Date.now() - TEMPORARY_IDLE_MS;
  return unsaved.filter(({ chatId, usedAt }) => !open.includes(chatId) || usedAt < idleBefore).map(({ key }) => key);
}
