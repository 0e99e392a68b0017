import { once } from 'node:events';
import { HOST_FUNCTION_SILENT, internalsFault } from '../../openwebui/diagnosis.ts';
import { API_CHAT_PREFIX } from '../../openwebui/names.ts';
import { note } from '../../reply/notes.ts';
import type { ChatContext } from '../context.ts';
import type { LiveReply } from '../live-reply.ts';

/** Tells each admin once what a fault of the host function costs. It is a note, because a toast needs that function. */
export function hostWarnings({ host, log, closing }: ChatContext): (live: LiveReply) => Promise<void> {
  let known: string | undefined;
  const told = new Set<string>();
  return async (live) => {
    const { turn, chatId, userId } = live.saved;
    // Without a reader it is a reply from before a restart, and Open WebUI may be starting too.
    if (turn?.user.role !== 'admin' || chatId.startsWith(API_CHAT_PREFIX) || live.readers === 0) return;
    // The reply's first status row is about to be sent through that function.
    const [missing] = await once(host, 'heard', { signal: closing });
    const fault = missing === 'absent' ? HOST_FUNCTION_SILENT : internalsFault(missing);
    if (fault !== known) {
      known = fault;
      told.clear();
      if (fault) log.warn(fault);
    }
    if (!fault || told.has(userId) || live.ended) return;
    told.add(userId);
    live.apply(note('host-function', fault));
  };
}
