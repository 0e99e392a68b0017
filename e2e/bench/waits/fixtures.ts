import { randomBytes, randomUUID } from 'node:crypto';
import type { Step } from '../../stack/model/script.ts';
import type { ApiChat } from '../../support/api-chat.ts';
import { test as base } from '../../support/index.ts';
import { Ledger } from '../ledger.ts';
import { report, rounds } from '../results.ts';
import { says, type TabEvent, tabEvents } from './tab-events.ts';

type UserMessage = { id: string; content: string };
/** `again` is a message to regenerate, which brings its own script. */
type DraftOptions = { text?: string; files?: object[]; again?: UserMessage };

/** A message whose answer is scripted, ready to be sent. */
export type Draft = {
  id: string;
  message: UserMessage;
  /** Resolves at the first event of its reply that is wanted. */
  sendUntil(isWanted: (event: TabEvent) => boolean): Promise<TabEvent>;
  /** Its usage line shows, which is the last of a reply. */
  finished: Promise<unknown>;
};

type Fixtures = {
  /** Its rows are reported under the test's name. */
  ledger: Ledger;
  tab: Awaited<ReturnType<typeof tabEvents>>;
  draft(chat: ApiChat, calls: Step[][], options?: DraftOptions): Promise<Draft>;
  /** A whole turn. */
  ask(chat: ApiChat, answer: string, options?: DraftOptions): Promise<void>;
};

export const test = base.extend<Fixtures>({
  ledger: async ({ stack }, use, { title }) => {
    const ledger = new Ledger(stack);
    await use(ledger);
    report(`waits-${title.replaceAll(' ', '-')}`, ledger.rows);
  },
  tab: async ({ stack }, use) => {
    const tab = await tabEvents(stack.owui.url, stack.owui.admin.token);
    await use(tab);
    tab.close();
  },
  draft: ({ tab, model }, use) =>
    use(async (chat, calls, { text, files, again } = {}) => {
      const id = randomUUID();
      const message = again ?? { id: randomUUID(), content: (await model.script(calls)).prompt(text) };
      const user_message = { ...message, parentId: chat.leaf, role: 'user', files };
      const ofReply = (isWanted: (event: TabEvent) => boolean): Promise<TabEvent> =>
        tab.until((event) => event.message_id === id && isWanted(event));
      return {
        id,
        message,
        finished: ofReply(({ data }) => data.type === 'status' && data.data?.done === true),
        async sendUntil(isWanted) {
          const [event] = await Promise.all([
            ofReply(isWanted),
            chat.send(message.content, { id, files, user_message }),
          ]);
          chat.leaf = id;
          return event;
        },
      };
    }),
  ask: ({ draft }, use) =>
    use(async (chat, answer, options) => {
      const { sendUntil, finished } = await draft(chat, [[{ text: answer }]], options);
      await sendUntil(says(answer.slice(0, 10)));
      await finished;
    }),
});

export const times = (usual: number): number[] => [...Array(rounds(usual)).keys()];

export const word = (): string => randomBytes(6).toString('hex');

export const prose = (kilobytes: number): string => 'The walls are older. '.repeat(kilobytes * 50).trim();
