import { servesGuest } from '../chats/guests.ts';
import { pauseAutomation, removeAutomation, runAutomation } from '../gateway/automations.ts';
import { stopJob } from '../gateway/jobs.ts';
import { setPermissionMode } from '../gateway/permissions.ts';
import { isBusy } from '../gateway/session-row.ts';
import { messageSubagent, stopSubagent } from '../gateway/subagents.ts';
import { COMPACT_SECONDS, changeGoal, compactSession } from '../gateway/upkeep.ts';
import { reasonOf } from '../log.ts';
import type { User } from '../openwebui/names.ts';
import type { Action } from '../routes/live-messages.ts';
import { isOwner } from '../settings/owners.ts';
import { readAutomations } from './background.ts';
import { proveChild } from './child-index.ts';
import { readSession } from './context.ts';
import { type OwnChat, Refusal, type Sources } from './sources.ts';

type ChatAction = Extract<Action, { chatId: string }>;
type OwnerAction = Exclude<ChatAction, { name: 'set-thinking' | 'find-subagent' }>;

export async function act(
  sources: Sources,
  user: User,
  chat: OwnChat,
  action: ChatAction,
): Promise<string | undefined> {
  const { records, valves } = sources;
  if (action.name === 'find-subagent') {
    const { messageId, cardName, position } = action;
    return records.subagents
      .list(chat.chatId)
      .find(({ card }) => card?.messageId === messageId && card.name === cardName && card.position === position)?.id;
  }
  if (action.name === 'set-thinking') {
    records.thinking.put(chat.chatId, { id: user.id, at: Date.now(), level: action.level });
  } else if (isOwner(user, valves.current)) {
    await actAsOwner(sources, chat, action);
  } else {
    throw new Refusal("Only the agent's owners may do this. An admin can add you to OWNER_USERS.");
  }
  return undefined;
}

async function actAsOwner(sources: Sources, chat: OwnChat, action: OwnerAction): Promise<void> {
  const { link, records } = sources;
  switch (action.name) {
    case 'compact':
      return compact(sources, chat);
    case 'set-permissions':
      // In a shared chat, the latest session can be a guest's.
      if (servesGuest(sources, chat.sessionKey)) throw new Refusal("A guest's permissions cannot be changed.");
      await setPermissionMode(link, chat.sessionKey, action.mode);
      await readSession(sources, chat);
      return;
    case 'change-goal':
      await changeGoal(link, chat.sessionKey, action.goalId, action.change);
      await readSession(sources, chat);
      return;
    case 'stop-subagent':
    case 'message-subagent': {
      const child = await proveChild(sources, chat.chatId, action.key);
      if (child.removed) throw new Error('This sub-agent was removed with its session.');
      return action.name === 'stop-subagent'
        ? stopSubagent(link, child.id)
        : messageSubagent(link, child.id, action.text);
    }
    case 'stop-job':
      if (!records.jobs.get(chat.chatId, action.jobId)) throw new Refusal('That is not a job of this chat.');
      return stopJob(link, action.jobId);
    case 'change-automation': {
      const { automationId: id, change } = action;
      // Our record could be from before the automation was pointed at another chat.
      await readAutomations(sources, chat);
      if (!records.automations.get(chat.chatId, id)) throw new Refusal('That is not an automation of this chat.');
      if (change === 'run') return runAutomation(link, id);
      return change === 'remove' ? removeAutomation(link, id) : pauseAutomation(link, id, change === 'pause');
    }
  }
}

async function compact(sources: Sources, chat: OwnChat): Promise<void> {
  if (sources.chats.isBusy(chat.sessionKey) || isBusy(await readSession(sources, chat))) {
    throw new Error('A response is currently in progress. Compact once it has ended.');
  }
  const problem = Promise.withResolvers<string | undefined>();
  const late = `Compaction is taking over ${COMPACT_SECONDS} seconds. It may still finish in the background.`;
  const timer = setTimeout(problem.resolve, COMPACT_SECONDS * 1000, late).unref();
  void compactSession(sources.link, chat.sessionKey)
    .catch(reasonOf)
    .then((reason) => problem.resolve(reason && `Compaction failed: ${reason}`));
  const text = await problem.promise;
  clearTimeout(timer);
  if (text) throw new Error(text);
  await readSession(sources, chat);
}
