import { pageEvents } from '../../openwebui/messages.ts';
import { API_CHAT_PREFIX } from '../../openwebui/names.ts';
import type { ChatContext } from '../context.ts';
import type { LiveReply } from '../live-reply.ts';

/** Open WebUI's form takes any text for a valve, so each admin hears of a bad one with their next message. */
export function valveWarnings({ valves, messages, closing }: ChatContext): (live: LiveReply) => Promise<void> {
  const warned = new WeakMap<readonly string[], Set<string>>();
  return async (live) => {
    const { problems } = valves;
    const { turn, chatId, userId } = live.saved;
    if (problems.length === 0 || turn?.user.role !== 'admin' || chatId.startsWith(API_CHAT_PREFIX)) return;
    const admins = warned.get(problems) ?? new Set();
    if (admins.has(userId)) return;
    warned.set(problems, admins.add(userId));
    // The tab of a new chat ignores events until it has learnt the chat's id.
    await live.until(() => live.ended || live.reply.parts.length > 0, closing);
    await messages.emit(live.saved, problems.map(pageEvents.toast));
  };
}
