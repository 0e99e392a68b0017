import { HostError } from '../openwebui/host.ts';
import { isSavedChat } from '../openwebui/names.ts';
import type { TurnRecord } from '../store/turns.ts';
import type { ChatContext } from './context.ts';
import type { SavedReply } from './live-reply.ts';

/** Where a session and a branch of its chat part. */
export type Meeting = {
  /** The last turn that they share. Undefined is the start of the session. */
  turn: TurnRecord | undefined;
  /** How many of the user's messages come after it. */
  unseen: number;
  /** All messages that come after it, as far as they are known. */
  missedIds: string[];
};

type Ancestor = { id: string; role: string };

export const ALL = Number.POSITIVE_INFINITY;

export async function findMeeting(context: ChatContext, saved: SavedReply, follows: string | null): Promise<Meeting> {
  if (follows === null) return { turn: undefined, unseen: 0, missedIds: [] };
  return (
    meetAlong(context, saved, recordedAncestors(context, saved, follows)) ??
    meetInChat(context, saved, await ancestorsInChat(context, saved, follows))
  );
}

function meetInChat(context: ChatContext, saved: SavedReply, ancestors: Ancestor[]): Meeting {
  return (
    meetAlong(context, saved, ancestors) ?? { turn: undefined, unseen: ALL, missedIds: ancestors.map(({ id }) => id) }
  );
}

function meetAlong({ turns }: ChatContext, saved: SavedReply, ancestors: Iterable<Ancestor>): Meeting | undefined {
  const missedIds: string[] = [];
  let [said, unseen] = [0, 0];
  let aside: string | null | undefined;
  for (const { id, role } of ancestors) {
    const turn = role === 'user' ? undefined : turns.ofMessage(saved.chatId, id);
    if (turn?.standing === 'inside' && turn.sessionKey === saved.sessionKey) return { turn, unseen, missedIds };
    if (turn?.standing === 'aside') aside = turn.userMessageId;
    missedIds.push(id);
    if (role !== 'user') continue;
    said += 1;
    // A message that went to a question counts only to reach one above it.
    if (id !== aside) unseen = said;
  }
  return undefined;
}

/** Our own record of the branch, which spares reading the chat. It ends at a deletion or at another model's reply. */
function* recordedAncestors({ turns }: ChatContext, { chatId }: SavedReply, follows: string): Generator<Ancestor> {
  // The ids are the client's word, so they can form a loop.
  const visited = new Set<string>();
  for (let id: string | null = follows; id && !visited.has(id); ) {
    const turn = turns.ofMessage(chatId, id);
    if (!turn || turn.standing === 'outdated') return;
    visited.add(id);
    yield { id, role: 'assistant' };
    if (turn.userMessageId) yield { id: turn.userMessageId, role: 'user' };
    id = turn.aboveId;
  }
}

/** The message and those above it, nearest first. */
export function ancestorsInChat({ messages }: ChatContext, saved: SavedReply, messageId: string): Promise<Ancestor[]> {
  return readChat(saved, [], () => messages.ancestors({ ...saved, messageId }));
}

/** A temporary chat cannot be read, nor any chat without the host function. The agent gets its recent text instead. */
export async function readChat<Result>(
  saved: SavedReply,
  otherwise: Result,
  read: () => Promise<Result>,
): Promise<Result> {
  if (!isSavedChat(saved.chatId)) return otherwise;
  return read().catch((error: unknown) => {
    // Text is a poor stand-in for the session's memory, so an Open WebUI that is down is waited for.
    if (error instanceof HostError && error.fault !== 'down') return otherwise;
    throw error;
  });
}
