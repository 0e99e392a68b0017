import { runsOnClaudeCli, startsBlank } from '../gateway/cli-memory.ts';
import type { SessionRow } from '../gateway/session-row.ts';
import type { Send } from '../gateway/sessions.ts';
import { reasonOf } from '../log.ts';
import { hasFault } from '../openwebui/host.ts';
import { HISTORY_CHARACTERS } from '../openwebui/names.ts';
import { note } from '../reply/notes.ts';
import { align, messagesSinceReset } from './branches.ts';
import { compose } from './compose.ts';
import type { ChatContext } from './context.ts';
import type { LiveReply } from './live-reply.ts';
import { isResume } from './resume.ts';
import { runIdFor } from './second-try.ts';
import { moveAfterAgentReplies } from './stale-send.ts';
import { thinkingFor } from './thinking.ts';
import type { Turn } from './turn.ts';

const OUT_OF_STEP =
  "The agent's memory could not be set back to this point of the chat. It was told what changed, and may still recall the other messages.";

const RECENT_ONLY = 'The agent had to be given this chat as text, and got only its most recent part.';

function reachesPastHistory({ history }: Turn, unseen: number): boolean {
  const characters = history.reduce((sum, { role, text }) => sum + role.length + text.length, 0);
  return characters >= HISTORY_CHARACTERS && unseen >= history.filter(({ role }) => role === 'user').length;
}

/** Gets an idle session ready for a turn, and returns what to send. Doing it twice does no harm. */
export async function prepareTurn(
  context: ChatContext,
  live: LiveReply,
  turn: Turn,
  session: SessionRow | undefined,
): Promise<Send> {
  const { sessions, chatStore, catalog, prompts, log } = context;
  const { saved } = live;
  const { sessionKey } = saved;

  await moveAfterAgentReplies(context, saved, turn).catch((error: unknown) => {
    if (hasFault(error, 'down')) throw error;
    log.warn({ chatId: saved.chatId }, `Could not move a message after the agent's replies: ${reasonOf(error)}`);
  });
  if (session?.archived) await sessions.restore(session);
  if (!session) chatStore.setModel(sessionKey, null);

  const alignment = await align(context, saved, turn, session);
  if (alignment.outOfStep) live.apply(note('out-of-step', OUT_OF_STEP));

  // Only a change in the picker is applied, so a model chosen with `/model` stays.
  const { model } = catalog.resolve(turn.modelId);
  const switches = model !== chatStore.session(sessionKey)?.model;
  if (switches) {
    await sessions.setModel(sessionKey, model);
    chatStore.setModel(sessionKey, model);
  }
  const mayForget = turn.history.length > 0 && (switches || !session || runsOnClaudeCli(session));
  const forgot = mayForget && (await startsBlank(context.link, sessionKey, isResume));
  const unseen = forgot ? messagesSinceReset(turn) : alignment.unseen;
  const thinking = await thinkingFor(context, live, turn);
  if (unseen > 0 && reachesPastHistory(turn, unseen)) live.apply(note('recent-only', RECENT_ONLY));
  prompts.setSender(sessionKey, turn.user);
  const send = await compose(context, live, turn, { ...alignment, unseen });
  return { ...send, thinking, runId: runIdFor(context, saved) };
}
