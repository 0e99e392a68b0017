import { reasonOf } from '../../log.ts';
import { MarkStore } from '../../store/marks.ts';
import { OpeningStore } from '../../store/openings.ts';
import type { Chats } from '../chats.ts';
import type { ChatContext } from '../context.ts';
import type { LiveReply } from '../live-reply.ts';
import { offerControlLinks } from './control-link.ts';
import { hostWarnings } from './host-warnings.ts';
import { embedLiveView } from './live-view.ts';
import { CommandPrompts } from './slash-commands.ts';
import { nameChat } from './titles.ts';
import { valveWarnings } from './valve-warnings.ts';

/** Starts what goes on beside the replies. None of it can hold one up. */
export function addExtras(context: ChatContext, chats: Pick<Chats, 'on'>): CommandPrompts {
  const marks = new MarkStore(context.database);
  const openings = new OpeningStore(context.database);
  const prompts = new CommandPrompts(context);
  const besideEachReply = (purpose: string, work: (live: LiveReply) => Promise<void> | void): void => {
    chats.on('open', async (live) => {
      try {
        await work(live);
      } catch (error) {
        if (context.closing.aborted) return;
        context.log.warn({ chatId: live.saved.chatId }, `Could not ${purpose}: ${reasonOf(error)}`);
      }
    });
  };

  besideEachReply('embed the live view', (live) => embedLiveView(context.valves, live));
  besideEachReply('offer a link', (live) => offerControlLinks(context.valves, marks, live));
  besideEachReply('name the chat', (live) => nameChat(context, openings, live));
  besideEachReply('warn of a bad valve', valveWarnings(context));
  besideEachReply('warn of a fault in the host function', hostWarnings(context));
  besideEachReply('check the slash commands', () => prompts.checkIfDue());
  return prompts;
}
