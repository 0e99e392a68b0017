import type { SessionRow } from '../gateway/session-row.ts';
import { finalRefusal } from '../gateway/sessions.ts';
import type { TurnRecord } from '../store/turns.ts';
import type { ChatContext } from './context.ts';
import { adoptSession, forkOrigin } from './inheritance.ts';
import type { SavedReply } from './live-reply.ts';
import { ALL, findMeeting } from './meeting.ts';
import { isCommand, type Turn } from './turn.ts';

/** How a session stands to the chat's visible branch, once it has been moved as close as it can get. */
export type Alignment = {
  /** How many of the user's last messages, with their answers, the agent has not seen. */
  unseen: number;
  /** The session still holds things that the branch does not. */
  outOfStep: boolean;
};

const RESET_COMMAND = /^\s*\/(new|reset(?!\s+soft))(\s|$)/i;
const WAS_RESET = 'the session was reset since';
const IN_STEP: Alignment = { unseen: 0, outOfStep: false };

/** Rewinds, switches or forks the session, so that the agent's context is the branch that the turn continues. */
export async function align(
  context: ChatContext,
  saved: SavedReply,
  turn: Turn,
  session: SessionRow | undefined,
): Promise<Alignment> {
  const { turns, log } = context;
  const { sessionKey } = saved;
  const { follows } = turn;
  const resets = isCommand(turn) && RESET_COMMAND.test(turn.text);
  // No rewind or switch gets back past a reset.
  if (!session || resets) turns.lose(sessionKey);
  if (resets) return IN_STEP;
  if (follows === undefined) return turns.head(sessionKey) ? IN_STEP : { unseen: ALL, outOfStep: false };

  if (!session && follows) await forkOrigin(context, saved, follows);
  else if (session && isInherited(context, session)) await adoptSession(context, saved, follows, session);

  const meeting = await findMeeting(context, saved, follows);
  const sinceReset = messagesSinceReset(turn);
  const obstacle = await moveTo(context, sessionKey, sinceReset < meeting.unseen ? undefined : meeting.turn).catch(
    (error: unknown) => finalRefusal(error) ?? Promise.reject(error),
  );
  if (obstacle) log.warn({ sessionKey }, `Could not move the session to the chat's branch: ${obstacle}`);
  const outOfStep = obstacle !== undefined;
  const unseen = Math.min(outOfStep ? ALL : meeting.unseen, sinceReset);

  // Nothing can go in front of a command, so what the agent missed is left for the next message to bring.
  const postponed = unseen > 0 && isCommand(turn);
  turns.prepare(saved, postponed ? 'outdated' : 'outside', unseen > 0 ? meeting.missedIds : []);
  return { unseen, outOfStep };
}

/** It was in use before we knew it. A first turn of ours that was taken back does not make it so. */
function isInherited({ turns, chatStore }: ChatContext, { key, lastRunId, activeLeafEntryId }: SessionRow): boolean {
  return Boolean(lastRunId ?? activeLeafEntryId) && !turns.hasEntered(key) && !chatStore.knowsRun(key, lastRunId ?? '');
}

/** What the user wiped with `/new` must not come back as text. */
export function messagesSinceReset({ history, guest }: Turn): number {
  if (guest) return ALL;
  const said = history.filter(({ role }) => role === 'user').reverse();
  const count = said.findIndex(({ text }) => RESET_COMMAND.test(text));
  return count < 0 ? ALL : count;
}

/** Makes `target` the session's last turn, or says what stands in the way. Undefined is the start of the session. */
async function moveTo(
  { turns, sessions }: ChatContext,
  sessionKey: string,
  target: TurnRecord | undefined,
): Promise<string | undefined> {
  const head = turns.head(sessionKey);
  if (head?.id === target?.id) return undefined;
  const leafId = await sessions.activeLeaf(sessionKey);
  if (head) turns.setLeaf(head, leafId ?? null);
  // The Gateway accepts a move to before a reset, and ignores it.
  const isStuck = async (): Promise<boolean> =>
    leafId !== undefined && leafId === (await sessions.activeLeaf(sessionKey));

  let firstDropped = turns.firstAfter(target, head);
  if (target && !firstDropped) {
    // The Gateway switches only to the tip of a branch.
    let tip = target;
    for (let next = turns.newestAfter(tip); next; next = turns.newestAfter(tip)) tip = next;
    if (!tip.leafId) return 'the end of that branch is unknown';
    await sessions.switchBranch(sessionKey, tip.leafId);
    if (await isStuck()) return WAS_RESET;
    turns.setHead(sessionKey, tip.id);
    firstDropped = turns.firstAfter(target, tip);
  }
  if (!firstDropped) return undefined;
  if (!firstDropped.entryId) return 'that message is older than our record of the session';
  await sessions.rewind(sessionKey, firstDropped.entryId);
  if (await isStuck()) return WAS_RESET;
  turns.setHead(sessionKey, target?.id ?? null);
  return undefined;
}
