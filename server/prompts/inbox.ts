import type { Chats } from '../chats/chats.ts';
import type { ChatContext } from '../chats/context.ts';
import type { LiveReply } from '../chats/live-reply.ts';
import { isTick } from '../gateway/notices.ts';
import { answerPrompt, type Decision, decidePrompt, declinePrompt } from '../gateway/prompts.ts';
import { isSavedChat, type User } from '../openwebui/names.ts';
import { note } from '../reply/notes.ts';
import { isOwner } from '../settings/owners.ts';
import type { Prompt } from '../store/prompts.ts';
import { followGatewayPrompts } from './gateway-prompts.ts';
import { answerMarked, recordMarked } from './marked-prompts.ts';

/** Null leaves a question unanswered. */
export type Response = Decision | string[][] | null;

/** A reply's status row, which shows with or without the page script. */
const WAITING_FOR: Partial<Record<Prompt['kind'], string>> = {
  question: 'Waiting for your answer. If it queues, use Send now.',
  secret: 'Waiting for a secret. Enter it in the card only.',
  approval: 'Waiting for approval.',
};

/** All that waits for a person in our chats, and the way back for their answers. */
export class Inbox {
  readonly #context: ChatContext;
  readonly #chats: Pick<Chats, 'on' | 'find' | 'submit'>;
  readonly #running = new Set<LiveReply>();
  readonly #responding = new Set<string>();

  constructor(context: ChatContext, chats: Pick<Chats, 'on' | 'find' | 'submit'>) {
    const { prompts, link } = context;
    this.#context = context;
    this.#chats = chats;
    followGatewayPrompts(context, (sessionKey, text) => {
      for (const live of this.#running)
        if (live.saved.sessionKey === sessionKey && live.saved.run === 'started') live.apply(note(text, text));
    });
    chats.on('open', (live) => this.#follow(live));
    chats.on('deleted', (chatId) => prompts.removeWhere((prompt) => prompt.chatId === chatId));
    prompts.on('change', () => {
      for (const live of this.#running) this.#explainWait(live);
    });
    link.on('frame', (event) => {
      if (isTick(event)) prompts.removeWhere((prompt) => prompt.kind === 'marked' && prompt.expiresAt < Date.now());
    });
  }

  /** Only these are ever shown to the user, or answered by them. */
  waitingFor(user: User): Prompt[] {
    const { chatStore, prompts, valves } = this.#context;
    const isForGuests = ({ kind, sessionKey }: Prompt): boolean =>
      (kind === 'question' || kind === 'marked') && chatStore.isGuests(sessionKey);
    const own = prompts.all.filter(({ userId, chatId }) => userId === user.id && isSavedChat(chatId));
    return isOwner(user, valves.current) ? own : own.filter(isForGuests);
  }

  async respond(user: User, id: string, response: Response): Promise<void> {
    const prompt = this.waitingFor(user).find((waiting) => waiting.id === id);
    if (!prompt || this.#responding.has(id)) throw new Error('This no longer waits for your answer.');
    this.#responding.add(id);
    try {
      await this.#pass(user, prompt, response);
      this.#context.prompts.remove(id);
    } finally {
      this.#responding.delete(id);
    }
  }

  async #pass(user: User, prompt: Prompt, response: Response): Promise<void> {
    const { link } = this.#context;
    if (prompt.kind === 'approval') {
      const decision = prompt.decisions.find((allowed) => allowed === response);
      if (!decision) throw new Error('The Gateway does not offer that decision for this request.');
      return decidePrompt(link, prompt, decision);
    }
    if (response === null) return prompt.kind === 'marked' ? undefined : declinePrompt(link, prompt);
    const needed = prompt.kind === 'marked' && prompt.secret ? [] : prompt.questions;
    if (typeof response === 'string' || needed.some((_question, index) => !response[index]?.length))
      throw new Error('Answer every question, or skip them all.');
    if (prompt.kind !== 'marked') return answerPrompt(link, prompt, response);
    return answerMarked(this.#context, this.#chats, { prompt, user, answers: response });
  }

  #follow(live: LiveReply): void {
    const look = (): void => (live.ended ? leave() : this.#explainWait(live));
    const leave = (): void => {
      live.off('change', look);
      this.#running.delete(live);
      // A message that is already waiting its turn has passed the question by.
      const overtaken = this.#running
        .values()
        .some(({ saved }) => saved.sessionKey === live.saved.sessionKey && saved.origin === 'user');
      if (!overtaken) recordMarked(this.#context, live);
    };
    this.#running.add(live);
    live.on('change', look);
    look();
  }

  #explainWait(live: LiveReply): void {
    const { saved, reply } = live;
    if (saved.run !== 'started') return;
    const isFree = reply.waiting === undefined || Object.values(WAITING_FOR).includes(reply.waiting);
    const awaited = this.#context.prompts.all.find(
      ({ sessionKey, kind }) => sessionKey === saved.sessionKey && kind !== 'marked',
    );
    if (isFree) live.apply({ type: 'waiting', text: awaited && WAITING_FOR[awaited.kind] });
  }
}
