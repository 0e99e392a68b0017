import { nextSendNowButton, replies, runningReplies } from '../host/anchors.ts';
import { tapRequests } from '../host/fetch.ts';
import { report } from '../host/guarded.ts';
import { isOurReply } from '../host/models.ts';
import { causeOfStop } from '../host/stop-cause.ts';
import { chat } from '../live/state.ts';

/** Tells the server of a real Stop at once, and lets a message go past a running reply without ending it. */
export function stopIntent(signal: AbortSignal): void {
  tapRequests(signal, {
    method: 'POST',
    path: /^\/api\/tasks\/chat\/[^/]+\/stop$/,
    before(options, address) {
      const cause = causeOfStop();
      if (cause === 'send') {
        const running = runningReplies();
        return running.length > 0 && running.every(isOurReply) ? Response.json({ status: true }) : undefined;
      }
      // After a Send now, a reply that looks finished can still be running.
      if (cause !== 'stop' || !replies().some(isOurReply)) return undefined;
      const headers = new Headers(options.headers);
      headers.set('X-Claw-Intent', 'stop');
      const stop = { ...options, headers };
      // A message in Open WebUI's own queue is sent after the answer, and must not overtake the Stop.
      if (!chat.value?.hasQueued || nextSendNowButton()) return stop;
      // After the answer the page marks its last reply as done, which has to happen before that one starts.
      fetch(new Request(address, stop)).catch(report);
      return Response.json({ status: true });
    },
  });
}
