import { withoutCommands } from '../gateway/plain-text.ts';
import type { Send } from '../gateway/sessions.ts';
import { textOf } from '../reply/fold.ts';
import { withoutWithdrawn } from '../reply/parts.ts';
import { cut } from '../reply/tools.ts';
import type { SavedReply } from './live-reply.ts';

const MOST_RESUMES = 3;
const QUOTED_REQUEST = 6000;
const QUOTED_REPLY = 1500;

export const isResume = (runId: string): boolean => /-resume-\d+$/.test(runId);

/** The message that has the agent carry on with a cut reply. Undefined once that has been tried often enough. */
export function resumeMessage({ id, sessionKey, runIds, reply, turn }: SavedReply): Send | undefined {
  const attempt = runIds.filter(isResume).length + 1;
  if (attempt > MOST_RESUMES) return undefined;
  // Some runtimes store nothing of a run that was cut, so the agent is reminded of both sides.
  const shown = textOf({ ...reply, parts: withoutWithdrawn(reply.parts) });
  const message = [
    '[A restart ended your last turn, and any tool that was running. Carry on with it. Do not repeat finished steps or text that the user already has.]',
    turn?.text && `The request was:\n${cut(turn.text, QUOTED_REQUEST)}`,
    shown && `Your reply so far ends with:\n${shown.slice(-QUOTED_REPLY)}`,
  ];
  return {
    sessionKey,
    runId: `${id}-resume-${attempt}`,
    message: withoutCommands(message.filter(Boolean).join('\n\n')),
    attachments: [],
  };
}
