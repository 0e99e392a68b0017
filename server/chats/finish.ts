import { reasonOf } from '../log.ts';
import { hasContent } from '../reply/fold.ts';
import { namedFiles } from '../reply/media.ts';
import { note } from '../reply/notes.ts';
import type { Ending, RunEvent } from '../reply/reply.ts';
import { silentParentCard } from './agent-runs.ts';
import type { ChatContext } from './context.ts';
import { collectFiles } from './files/agent-files.ts';
import type { LiveReply } from './live-reply.ts';

export const WITHDRAWN = 'Stopped. The agent did not get this message.';

/** Ends a reply whose run is over. Whatever fails on the way, it ends, unless the server is closing. */
export async function finish(context: ChatContext, live: LiveReply, ending: Ending): Promise<void> {
  try {
    if (live.saved.origin === 'agent') live.apply(...(await silentParentCard(context, live.saved)));
    await collectFiles(context, live, ending);
  } catch (error) {
    // Left open, it is finished after the next start.
    if (context.closing.aborted) return;
    context.log.warn({ sessionKey: live.saved.sessionKey }, `Could not complete a reply: ${reasonOf(error)}`);
  }
  end(live, ending);
}

/** An empty message looks like a fault, so a user's turn says why it is empty. */
export function end(live: LiveReply, ending: Ending): void {
  if (live.saved.origin === 'user' && ending.outcome !== 'failed' && !hasContent(live.reply)) {
    const unsent = live.saved.run === 'waiting';
    const stopped = unsent ? WITHDRAWN : 'Stopped before the agent answered.';
    live.apply(note('empty', ending.outcome === 'stopped' ? stopped : 'The agent ended its turn without a reply.'));
  }
  const problem = ending.outcome === 'stopped' ? 'the reply was stopped first' : 'the reply ended first';
  const unfetched = namedFiles(live.reply).filter((part) => !part.file && !part.problem);
  live.apply(...unfetched.map((part): RunEvent => ({ type: 'media', part: { ...part, problem } })), ending);
}
