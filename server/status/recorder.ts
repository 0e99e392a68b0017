import { parseAutomationPush } from '../gateway/automations.ts';
import { parseJobPush } from '../gateway/jobs.ts';
import { keepRead } from '../gateway/keep-read.ts';
import type { Push } from '../gateway/pushes.ts';
import { listen } from '../listen.ts';
import { reasonOf } from '../log.ts';
import { readAutomations, readJobs, recordAutomation, recordJob } from './background.ts';
import { checkChild, recordChildPush } from './child-index.ts';
import { recordSession, recordTurn } from './context.ts';
import { replyRecorder } from './reply-records.ts';
import { type ReplyChange, type Sources, savedChatOf } from './sources.ts';

const SWEEP_MS = 24 * 3600_000;

/** Keeps our records up to date from what is pushed anyway, whether or not a page is open. */
export function keepRecords(sources: Sources, signal: AbortSignal): void {
  const { link, sessions, chats, records, log } = sources;
  const fail = (error: unknown): void => log.warn({ reason: reasonOf(error) }, 'Could not update the status records');
  // These listeners share their emitters with the chats, which must not suffer from a fault here.
  const guarded =
    <Args extends unknown[]>(listener: (...args: Args) => void) =>
    (...args: Args): void => {
      try {
        listener(...args);
      } catch (error) {
        fail(error);
      }
    };

  const recordReply = replyRecorder(records);
  const onReply = guarded((change: ReplyChange) => {
    if (savedChatOf(sources, change.sessionKey)) recordReply(change);
  });
  const onDeleted = guarded((chatId: string) => records.all.forget(chatId));
  const onPush = guarded((push: Push) => recordPush(sources, push));
  const onFrame = guarded((event: string, payload: unknown) => recordFrame(sources, event, payload));
  listen(signal, chats, 'reply', onReply);
  listen(signal, chats, 'deleted', onDeleted);
  listen(signal, sessions, 'push', onPush);
  listen(signal, link, 'frame', onFrame);
  keepRead(link, { signal, fail }, async () => {
    if (link.state.up) await settleRunning(sources);
  });

  const sweep = guarded(() => records.all.forgetUntouched(Date.now()));
  const sweeper = setInterval(sweep, SWEEP_MS).unref();
  sweep();
  signal.addEventListener('abort', () => clearInterval(sweeper));
}

function recordPush(sources: Sources, push: Push): void {
  const { sessionKey } = push;
  const chatId = push.kind === 'run' ? undefined : savedChatOf(sources, sessionKey);
  if (!chatId) recordChildPush(sources, push);
  else if (push.kind === 'session') recordSession(sources.records, chatId, push.session);
  else if (push.kind === 'row') recordTurn(sources.records, { chatId, sessionKey }, push.row);
}

function recordFrame(sources: Sources, event: string, payload: unknown): void {
  const { records } = sources;
  const job = parseJobPush(event, payload);
  const push = parseAutomationPush(event, payload);
  const sessionKey = job?.sessionKey ?? push?.automation.sessionKey;
  const chatId = sessionKey ? savedChatOf(sources, sessionKey) : undefined;
  if (job && chatId) recordJob(records, chatId, job);
  if (!push) return;
  // An automation can also be pointed at another session.
  const before = records.automations.chatOf(push.automation.id);
  if (before && (push.removed || before !== chatId)) records.automations.remove(before, push.automation.id);
  if (chatId && !push.removed) recordAutomation(records, chatId, push.automation);
}

/** An end that was pushed during a gap would otherwise leave the Claw button counting for ever. */
async function settleRunning(sources: Sources): Promise<void> {
  const { subagents, jobs, automations } = sources.records;
  for (const chatId of subagents.chatsWith('running')) {
    const running = subagents.list(chatId).filter((child) => child.state === 'running');
    await Promise.all(running.map((child) => checkChild(sources, chatId, child.id)));
  }
  for (const [shelf, read] of [
    [jobs, readJobs],
    [automations, readAutomations],
  ] as const) {
    for (const chatId of shelf.chatsWith('running')) {
      for (const sessionKey of new Set(shelf.list(chatId).map((record) => record.sessionKey))) {
        if (sessionKey) await read(sources, { chatId, sessionKey });
      }
    }
  }
}
