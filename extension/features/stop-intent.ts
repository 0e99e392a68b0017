import { replies, runningReplies } from '../host/anchors.ts';
import { tapRequests } from '../host/fetch.ts';
import { isOurReply } from '../host/models.ts';
import { causeOfStop } from '../host/stop-cause.ts';

/** Tells the server of a real Stop at once, and lets a message go past a running reply without ending it. */
export function stopIntent(signal: AbortSignal): void {
  tapRequests(signal, {
    method: 'POST',
    path: /^\/api\/tasks\/chat\/[^/]+\/stop$/,
    before(options) {
      const cause = causeOfStop();
      if (cause === 'send') {
        const running = runningReplies();
        return running.length > 0 && running.every(isOurReply) ? Response.json({ status: true }) : undefined;
      }
      // After a Send now, a reply that looks finished can still be running.
      if (cause !== 'stop' || !replies().some(isOurReply)) return undefined;
      const headers = new Headers(options.headers);
      headers.set('X-Claw-Intent', 'stop');
      return { ...options, headers };
    },
  });
}
