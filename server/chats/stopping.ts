import type { ChatContext } from './context.ts';
import type { LiveReply } from './live-reply.ts';

export type StopRequest = {
  chatId: string;
  userId: string;
  /** The page script saw a real Stop. Without it, Send now makes the same request. */
  certain: boolean;
  /** For a request that was reported late, the tasks that it cancelled. */
  onlyTasks?: string[];
};

/**
 * Open WebUI cancels all of a chat's readers. Only the reply at the front of each session's queue is stopped; those
 * behind it get a reader again.
 */
export function requestStop(
  { valves }: ChatContext,
  request: StopRequest,
  queues: LiveReply[][],
  stop: (live: LiveReply) => void,
): void {
  const graceMs = request.certain ? 0 : valves.current.INTERRUPT_GRACE_SECONDS * 1000;
  for (const replies of queues) {
    const live = replies.find(
      ({ saved }) => saved.userId === request.userId && request.onlyTasks?.includes(saved.taskId) !== false,
    );
    if (!live) continue;
    const now = (): void => {
      stop(live);
      cancelGrace([live]);
    };
    live.emit('mute');
    if (graceMs === 0) now();
    else live.stopTimer ??= setTimeout(now, graceMs);
  }
}

/** A message right after a stop request shows that it was a Send now. */
export function cancelGrace(replies: LiveReply[]): void {
  for (const live of replies.filter((reply) => reply.stopTimer)) {
    clearTimeout(live.stopTimer);
    live.stopTimer = undefined;
    live.emit('change');
  }
}
