import { wasTurnedAway } from '../gateway/run-errors.ts';
import { hasContent } from '../reply/fold.ts';
import { type Ending, emptyReply } from '../reply/reply.ts';
import { tryAfter } from '../store/turns.ts';
import type { ChatContext } from './context.ts';
import type { LiveReply, SavedReply } from './live-reply.ts';
import { learnFromRefusedLevel } from './thinking.ts';

/**
 * For a turn whose run is over. If the agent never got to work on it, and sending it again can change that, this empties
 * the reply and returns true. The next alignment rewinds the first try.
 */
export function takeBack(context: ChatContext, live: LiveReply, ending: Ending): boolean {
  const { sessionKey, runIds, origin } = live.saved;
  const turnedAway = origin === 'user' && (ending.cut || wasTurnedAway(ending.error)) && !hasContent(live.reply);
  if (!turnedAway && !learnFromRefusedLevel(context, live, ending)) return false;
  for (const runId of runIds) context.chatStore.rememberRun(sessionKey, runId);
  live.show(emptyReply);
  return true;
}

/**
 * Sending under the same id is what keeps a message that did arrive from running twice. But the Gateway refuses an id
 * whose run is over, or that it accepted before a restart.
 */
export function runIdFor({ link, chatStore }: ChatContext, { id, sessionKey, runIds, bootId }: SavedReply): string {
  const [last] = runIds;
  if (last === undefined) return id;
  return bootId === link.bootId && !chatStore.knowsRun(sessionKey, last) ? last : tryAfter(id, last);
}
