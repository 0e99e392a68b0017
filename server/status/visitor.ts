import { ZodError } from 'zod';
import { LIMITS } from '../limits.ts';
import { reasonOf } from '../log.ts';
import { isSavedChat, type User } from '../openwebui/names.ts';
import type { Action, PageMessage, ServerMessage, Topic } from '../routes/live-messages.ts';
import { isOwner } from '../settings/owners.ts';
import { act } from './actions.ts';
import { watchAgent, watchAgents } from './agents.ts';
import { watchBackground } from './background.ts';
import { watchContext } from './context.ts';
import { watchCost } from './cost.ts';
import { watchRun } from './drawer.ts';
import type { Feed } from './feed.ts';
import { watchLimits } from './limits.ts';
import { type OwnChat, Refusal, type Sources } from './sources.ts';
import { watchPreviews, watchSubagents } from './subagents.ts';
import { watchChat, watchPage } from './summary.ts';
import type { Views } from './views.ts';

type Watch = { topic: Topic; access: string; stop: AbortController };

/** One page's socket. Every watch and action on a chat passes through `#ownChat`. */
export class Visitor {
  readonly #sources: Sources;
  readonly #user: User;
  readonly #send: (message: ServerMessage) => void;
  readonly #watches = new Map<number, Watch>();

  constructor(sources: Sources, user: User, send: (message: ServerMessage) => void) {
    this.#sources = sources;
    this.#user = user;
    this.#send = send;
  }

  receive(message: PageMessage): void {
    const { id } = message;
    if (message.type === 'act') {
      this.#act(message.action).then(
        (result) => this.#send({ type: 'done', id, result }),
        (error: unknown) => this.#send(this.#failure(id, error)),
      );
      return;
    }
    this.#watches.get(id)?.stop.abort();
    this.#watches.delete(id);
    if (message.type === 'unwatch') return;
    if (this.#watches.size < LIMITS.watches) this.#watch(id, message.topic);
    else this.#send({ type: 'problem', id, text: 'This tab follows too many things at once. Reload the page.' });
  }

  /** Starts afresh each watch whose chat has another session now, or whose user has other rights. */
  recheck(chatId?: string): void {
    for (const [id, { topic, access, stop }] of this.#watches) {
      if (topic.name === 'page' || (chatId ?? topic.chatId) !== topic.chatId) continue;
      if (access === this.#accessTo(topic)) continue;
      stop.abort();
      this.#watch(id, topic);
    }
  }

  leave(): void {
    for (const { stop } of this.#watches.values()) stop.abort();
    this.#watches.clear();
  }

  get #owner(): boolean {
    return isOwner(this.#user, this.#sources.valves.current);
  }

  #sessionOf(chatId: string): string | undefined {
    return this.#sources.chats.sessionOf(chatId, this.#user.id, this.#owner);
  }

  #accessTo(topic: Topic): string {
    return topic.name === 'page' ? '' : `${this.#owner} ${this.#sessionOf(topic.chatId)}`;
  }

  #ownChat(chatId: string): OwnChat {
    const sessionKey = this.#sessionOf(chatId);
    if (!sessionKey || !isSavedChat(chatId)) throw new Refusal('You have no OpenClaw session in this chat.');
    return { chatId, sessionKey };
  }

  async #act(action: Action): Promise<string | undefined> {
    if (action.name === 'respond') await this.#sources.inbox.respond(this.#user, action.id, action.response);
    return 'chatId' in action ? act(this.#sources, this.#user, this.#ownChat(action.chatId), action) : undefined;
  }

  #failure(id: number, error: unknown): ServerMessage {
    if (error instanceof Refusal) return { type: 'refused', id, text: error.message };
    this.#sources.log.debug({ reason: reasonOf(error) }, 'A request of the Status dialog failed');
    const unreadable = "The Gateway's answer has a form that we do not know. Update claw-webui.";
    return { type: 'problem', id, text: error instanceof ZodError ? unreadable : reasonOf(error) };
  }

  #watch(id: number, topic: Topic): void {
    const stop = new AbortController();
    this.#watches.set(id, { topic, access: this.#accessTo(topic), stop });
    let last = '';
    const sendNew = (message: ServerMessage): void => {
      const json = JSON.stringify(message);
      if (stop.signal.aborted || json === last) return;
      last = json;
      this.#send(message);
    };
    const feed: Feed<Views[keyof Views]> = {
      signal: stop.signal,
      publish: (view) => sendNew({ type: 'view', id, view }),
      fail: (error) => sendNew(this.#failure(id, error)),
    };
    try {
      if (topic.name === 'page') watchPage(this.#sources, this.#user, feed);
      else this.#start(topic, feed);
    } catch (error) {
      feed.fail(error);
    }
  }

  #start(topic: Exclude<Topic, { name: 'page' }>, feed: Feed<Views[keyof Views]>): void {
    const sources = this.#sources;
    const chat = this.#ownChat(topic.chatId);
    switch (topic.name) {
      case 'chat':
        watchChat(sources, this.#user, chat, feed);
        break;
      case 'context':
        watchContext(sources, chat, feed);
        break;
      case 'limits':
        // They are the whole account's, not this chat's.
        if (!this.#owner) throw new Refusal("Only the agent's owners see its rate limits.");
        watchLimits(sources, chat, feed);
        break;
      case 'background':
        watchBackground(sources, chat, feed);
        break;
      case 'subagents':
        watchSubagents(sources, chat, feed);
        break;
      case 'previews':
        watchPreviews(sources, chat, feed);
        break;
      case 'agents':
        watchAgents(sources, chat, feed);
        break;
      case 'cost':
        if (!this.#owner) throw new Refusal("Only the agent's owners see what it costs.");
        watchCost(sources, chat, feed);
        break;
      case 'agent':
        watchAgent(sources, chat, topic.callId, feed);
        break;
      case 'run':
        watchRun(sources, { ...topic, owner: this.#owner }, feed);
        break;
    }
  }
}
