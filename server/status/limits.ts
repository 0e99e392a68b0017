import { keepRead } from '../gateway/keep-read.ts';
import { rateLimitsOf } from '../gateway/usage.ts';
import { readSession } from './context.ts';
import { type Feed, onSettled } from './feed.ts';
import type { OwnChat, Sources } from './sources.ts';
import type { Views } from './views.ts';

/** The Gateway pushes no rate limits. They change when a run has spent some. */
export function watchLimits(sources: Sources, chat: OwnChat, feed: Feed<Views['limits']>): void {
  const readAgain = keepRead(sources.link, feed, async () => {
    const provider = readSession(sources, chat).then((row) => row?.modelProvider);
    const reported = await rateLimitsOf(sources.link, provider);
    const name = await provider;
    if (name && reported) sources.lastLimits.set(name, reported);
    // The Gateway can report nothing during a run.
    const last = name && sources.chats.isBusy(chat.sessionKey) ? sources.lastLimits.get(name) : undefined;
    feed.publish({ limits: reported ?? last });
  });
  onSettled(sources, (key) => key === chat.sessionKey, feed.signal, readAgain);
}
