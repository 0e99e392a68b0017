import { isRefusal } from '../gateway/link.ts';
import type { SessionRow } from '../gateway/session-row.ts';
import { reasonOf } from '../log.ts';
import { HostError } from '../openwebui/host.ts';
import { isSavedChat } from '../openwebui/names.ts';
import type { TurnRecord } from '../store/turns.ts';
import type { ChatContext } from './context.ts';
import type { SavedReply } from './live-reply.ts';
import type { Turn } from './turn.ts';

/** How a session stands to the chat's visible branch, once it has been moved as close as it can get. */
export type Alignment = {
  /** How many of the user's last messages, with their answers, the agent has not seen. */
  unseen: number;
  /** The session still holds things that the branch does not. */
  outOfStep: boolean;
};

/** The last turn that session and branch share. Undefined is the start of the session. */
type Meeting = { turn: TurnRecord | undefined; unseen: number };

const ALL = Number.POSITIVE_INFINITY;

/** Rewinds, switches or forks the session, so that the agent's context is the branch that the turn continues. */
export async function align(
  context: ChatContext,
  saved: SavedReply,
  turn: Turn,
  session: SessionRow | undefined,
): Promise<Alignment> {
  const { turns, log } = context;
  const { sessionKey } = saved;
  if (!session) turns.lose(sessionKey);
  // A session that was in use before we knew it is taken to match its chat.
  if (session?.lastRunId && turns.isUntouched(sessionKey, saved.id)) return { unseen: 0, outOfStep: false };
  if (turn.follows === undefined) return { unseen: session ? 0 : ALL, outOfStep: false };

  if (!session && turn.follows) await forkOrigin(context, saved);
  const meeting = await findMeeting(context, saved, turn.follows);
  try {
    await moveTo(context, sessionKey, meeting.turn);
    return { unseen: meeting.unseen, outOfStep: false };
  } catch (error) {
    if (!isRefusal(error) && !(error instanceof RangeError)) throw error;
    log.warn({ sessionKey }, `Could not move the session to the chat's branch: ${reasonOf(error)}`);
    return { unseen: ALL, outOfStep: true };
  }
}

async function findMeeting(context: ChatContext, saved: SavedReply, follows: string | null): Promise<Meeting> {
  if (follows === null) return { turn: undefined, unseen: 0 };
  const shared = (messageId: string): TurnRecord | undefined => {
    let turn = context.turns.ofMessage(saved.chatId, messageId);
    // Replies that the agent started lie in the session wherever the turn before them does.
    while (turn?.userMessageId === null && turn.aboveId) turn = context.turns.ofMessage(saved.chatId, turn.aboveId);
    return turn?.standing === 'inside' && turn.sessionKey === saved.sessionKey ? turn : undefined;
  };
  const direct = shared(follows);
  if (direct) return { turn: direct, unseen: 0 };

  let unseen = 0;
  for (const message of await unlessHostFails(saved, [], () =>
    context.messages.ancestors({ ...saved, messageId: follows }),
  )) {
    const turn = shared(message.id);
    if (turn) return { turn, unseen };
    if (message.role === 'user') unseen += 1;
  }
  return { turn: undefined, unseen: ALL };
}

async function moveTo(
  { turns, sessions }: ChatContext,
  sessionKey: string,
  target: TurnRecord | undefined,
): Promise<void> {
  const head = turns.head(sessionKey);
  if (head?.id === target?.id) return;
  if (head) turns.setLeaf(head, (await sessions.activeLeaf(sessionKey)) ?? null);

  let line = turns.lineOf(head);
  if (target && !line.some((turn) => turn.id === target.id)) {
    // The Gateway switches only to the tip of a branch.
    let tip = target;
    for (let next = turns.newestAfter(tip); next; next = turns.newestAfter(tip)) tip = next;
    if (!tip.leafId) throw new RangeError('The end of that branch is unknown');
    await sessions.switchBranch(sessionKey, tip.leafId);
    turns.setHead(sessionKey, tip.id);
    line = turns.lineOf(tip);
  }
  const firstDropped = line.find((turn) => turn.previous === (target?.id ?? null));
  if (!firstDropped?.entryId) return;
  await sessions.rewind(sessionKey, firstDropped.entryId);
  turns.setHead(sessionKey, target?.id ?? null);
}

/** A clone names its original itself, so only the same user's session of the same agent is forked. */
async function forkOrigin(context: ChatContext, saved: SavedReply): Promise<void> {
  const { chatStore, turns, sessions } = context;
  const origin = await unlessHostFails(saved, null, () => context.messages.origin(saved));
  const agentOf = (key: string): string | undefined => key.split(':')[1];
  const source = chatStore
    .sessionsOf(origin ?? '')
    .find(
      ({ key, ownerId }) =>
        ownerId === saved.ownerId && ownerId === saved.userId && agentOf(key) === agentOf(saved.sessionKey),
    );
  const line = source ? turns.lineOf(turns.head(source.key)) : [];
  if (!source || line.length === 0) return;
  try {
    await sessions.fork(source.key, saved.sessionKey);
  } catch (error) {
    if (isRefusal(error)) return context.log.warn(`Could not fork the session of a cloned chat: ${error.message}`);
    throw error;
  }
  turns.copyLine(line, saved.sessionKey);
  chatStore.setModel(saved.sessionKey, source.model);
  chatStore.markRead(saved.sessionKey, (await sessions.describe(saved.sessionKey))?.updatedAt ?? 0);
}

/** Without the host function the chat cannot be read, and the agent gets its recent text instead. */
async function unlessHostFails<Result>(
  saved: SavedReply,
  otherwise: Result,
  read: () => Promise<Result>,
): Promise<Result> {
  if (!isSavedChat(saved.chatId)) return otherwise;
  return read().catch((error: unknown) => {
    if (error instanceof HostError) return otherwise;
    throw error;
  });
}
