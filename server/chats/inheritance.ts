import { agentIdOf } from '../gateway/session-key.ts';
import type { SessionRow } from '../gateway/session-row.ts';
import { finalRefusal } from '../gateway/sessions.ts';
import { MOST_ANCESTORS } from '../openwebui/messages.ts';
import type { ChatContext } from './context.ts';
import type { SavedReply } from './live-reply.ts';
import { ancestorsInChat, readChat } from './meeting.ts';

/** Gives a clone or fork of a chat a copy of the original's session. */
export async function forkOrigin(context: ChatContext, saved: SavedReply, follows: string): Promise<void> {
  const { chatStore, turns, sessions, messages, log } = context;
  const { sessionKey } = saved;
  const origin = await readChat(saved, null, () => messages.origin(saved));
  // A clone names its original itself, so only the same user's session of the same agent is forked.
  if (!origin || saved.ownerId !== saved.userId) return;
  const allowed = chatStore
    .sessionsOf(origin)
    .filter(({ key, ownerId }) => ownerId === saved.ownerId && agentIdOf(key) === agentIdOf(sessionKey))
    .filter(({ key }) => chatStore.isGuests(key) === chatStore.isGuests(sessionKey));
  const source = allowed.find(({ key }) => key === turns.ofMessage(origin, follows)?.sessionKey) ?? allowed[0];
  const visibleIds = source ? (await ancestorsInChat(context, saved, follows)).map(({ id }) => id) : [];
  if (!source || visibleIds.length === 0 || !turns.head(source.key)) return;
  try {
    await sessions.fork(source.key, sessionKey);
  } catch (error) {
    const refusal = finalRefusal(error);
    if (refusal === undefined) throw error;
    return log.warn({ sessionKey }, `Could not fork the session of a cloned chat: ${refusal}`);
  }
  turns.copyBranch(source.key, saved);
  // Messages may have been deleted from the clone before it was ours.
  if (visibleIds.length < MOST_ANCESTORS) turns.outdateAllBut(sessionKey, visibleIds);
  chatStore.setModel(sessionKey, source.model);
  chatStore.markRead(sessionKey, (await sessions.describe(sessionKey))?.updatedAt ?? 0);
}

/** A session that was in use before we knew its chat is taken to hold the chat up to its last reply. */
export async function adoptSession(
  context: ChatContext,
  saved: SavedReply,
  follows: string | null,
  session: SessionRow,
): Promise<void> {
  const { turns, messages, chatStore } = context;
  // Or the session would keep a model that was picked back then, while the picker shows Default.
  if (session.modelOverrideSource === 'user')
    chatStore.setModel(session.key, `${session.modelProvider}/${session.model}`);
  const replacing = saved.turn?.kind === 'message' && (await readChat(saved, false, () => messages.replaces(saved)));
  const held = follows && !replacing ? await ancestorsInChat(context, saved, follows) : [];
  const heldIds = held.map(({ id }) => id);
  turns.adopt(saved, (!replacing && follows) || '', heldIds);
}
