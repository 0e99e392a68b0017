import { once } from 'node:events';
import { type AnnouncedChild, announcedChild, isAnnouncement } from '../gateway/announcements.ts';
import { readChildResult } from '../gateway/child-result.ts';
import { wasSilent } from '../gateway/run-errors.ts';
import type { StoredRun } from '../gateway/transcript.ts';
import { DEFAULT_MODEL_ID } from '../openwebui/names.ts';
import { SUBAGENT_RESULT_TOOL, subagentName } from '../reply/card.ts';
import { hasContent, textOf } from '../reply/fold.ts';
import { type Ending, emptyReply, type RunEvent } from '../reply/reply.ts';
import type { SessionRecord } from '../store/chats.ts';
import type { ChatContext } from './context.ts';
import type { SavedReply } from './live-reply.ts';
import { idFrom } from './turn.ts';
import { rebuild } from './verdict.ts';

/** A reply for a run that nobody asked for in the chat. It stays hidden until it has something to show. */
export function agentReply({ turns, link }: ChatContext, session: SessionRecord, runId: string): SavedReply {
  const { key: sessionKey, chatId, ownerId } = session;
  const latest = turns.latest(sessionKey);
  const id = idFrom(sessionKey, runId);
  return {
    ...{ id, messageId: id, taskId: id, sessionKey, chatId, ownerId, userId: ownerId },
    model: latest?.model ?? DEFAULT_MODEL_ID,
    origin: 'agent',
    reply: emptyReply,
    runIds: [runId],
    run: 'started',
    bootId: link.bootId,
    message: 'hidden',
  };
}

/** Something asked for this run. A heartbeat has neither a prompt nor a sub-agent behind it. */
export function wasPrompted({ chatStore }: ChatContext, sessionKey: string, run: StoredRun): boolean {
  const ownPrompt = run.prompt && !(run.prompt.key && chatStore.knowsRun(sessionKey, run.prompt.key));
  return Boolean(ownPrompt) || run.delivered || isAnnouncement(run.id ?? '');
}

/** A heartbeat's tool calls are noise, unless it ends by saying something. */
export function endsWithText(run: StoredRun): boolean {
  const reply = rebuild([run]);
  return (
    reply.parts.findLast((part) => part.kind === 'text' || part.kind === 'tool')?.kind === 'text' && hasContent(reply)
  );
}

const cardId = (child: AnnouncedChild): string => `result:${child.runId}`;

/**
 * An agent that nobody in the chat asked may stay silent, although claude-cli calls that an empty response. A Gateway
 * that fails a silent parent delivers the result again, and only the first failure is shown.
 */
export function excuseSilence({ chatStore }: ChatContext, saved: SavedReply, ending: Ending): Ending {
  if (saved.origin !== 'agent' || ending.outcome !== 'failed' || textOf(saved.reply) !== '') return ending;
  const child = announcedChild(saved.runIds[0] ?? '');
  const repeated = child && chatStore.knowsRun(saved.sessionKey, cardId(child)) && !hasContent(saved.reply);
  return repeated || wasSilent(ending.error) ? { type: 'end', outcome: 'done' } : ending;
}

/** The card for a sub-agent's result that its parent passed over in silence. Nothing if it has been shown before. */
export async function silentParentCard(context: ChatContext, saved: SavedReply): Promise<RunEvent[]> {
  const child = announcedChild(saved.runIds[0] ?? '');
  if (!child || textOf(saved.reply) !== '') return [];
  // The Gateway can deliver one result several times.
  const id = cardId(child);
  if (context.chatStore.knowsRun(saved.sessionKey, id)) return [];
  const { label, task, text, failed } = await whenLinked(context, () =>
    readChildResult(context.link, saved.sessionKey, child),
  );
  context.chatStore.rememberRun(saved.sessionKey, id);
  return [
    { type: 'tool-start', id, name: SUBAGENT_RESULT_TOOL, args: { name: subagentName(label, task) } },
    { type: 'tool-result', id, text, failed },
  ];
}

/** Reads again for as long as it is the link that fails. */
async function whenLinked<Result>({ link, closing }: ChatContext, read: () => Promise<Result>): Promise<Result> {
  for (;;) {
    try {
      return await read();
    } catch (error) {
      if (link.state.up) throw error;
      await once(link, 'state', { signal: closing });
    }
  }
}
