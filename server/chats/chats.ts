import { EventEmitter } from 'node:events';
import type { Push } from '../gateway/pushes.ts';
import { reasonOf } from '../log.ts';
import { API_CHAT_PREFIX, isSavedChat } from '../openwebui/names.ts';
import type { TurnRequest } from '../openwebui/turn-request.ts';
import { hasContent } from '../reply/fold.ts';
import type { Reply } from '../reply/reply.ts';
import { OpenReplyStore } from '../store/open-replies.ts';
import { admit, lookUp, replyIdOf } from './admission.ts';
import { abandonedSessions, deletedAmong, removeDiscarded } from './cleanup.ts';
import type { ChatContext } from './context.ts';
import { Delivery } from './delivery.ts';
import { LiveReply, type SavedReply } from './live-reply.ts';
import { Queues } from './queues.ts';
import { cancelGrace, requestStop, type StopRequest } from './stopping.ts';
import { meetQuestions } from './typed-answers.ts';

export type ReplyChange = { chatId: string; sessionKey: string; messageId: string; reply: Reply };

type Events = {
  /** A reply is to have a message: a user's turn, a run of the agent's that has something to show, or either after a restart. */
  open: [LiveReply];
  reply: [ReplyChange];
  session: [chatId: string];
  deleted: [chatId: string];
};

/** All our chats: takes their turns, and keeps every reply that has work left, across restarts. */
export class Chats extends EventEmitter<Events> {
  readonly #context: ChatContext;
  readonly #store: OpenReplyStore<SavedReply>;
  readonly #queues: Queues;
  readonly #delivery: Delivery;
  readonly #open = new Map<string, LiveReply>();

  constructor(context: ChatContext) {
    super();
    this.setMaxListeners(0);
    this.#context = context;
    this.#store = new OpenReplyStore(context.database);
    this.#delivery = new Delivery(context, {
      stop: (live) => this.#stop(live),
      chatMissing: (chatId) => this.forgetDeleted([chatId]),
    });
    this.#queues = new Queues(context, {
      open: (saved) => this.#track(saved),
      placed: (chatId) => this.#delivery.placed(chatId),
      tidy: () => void this.#tidy(),
    });
    context.sessions.on('push', (push: Push) => this.#queues.hear(push));
    for (const saved of this.#store.unfinished()) this.#takeUp(saved);
  }

  /** The reply for a request. A repeated request gets the same one, and runs nothing. */
  async submit(request: TurnRequest): Promise<LiveReply> {
    const id = replyIdOf(request);
    const found = this.find(id) ? undefined : await lookUp(this.#context, request);
    const known = this.find(id);
    if (known || !found) {
      if (known?.saved.taskId !== request.task_id) known?.update({ taskId: request.task_id });
      return known ?? this.submit(request);
    }
    const others = this.#inChat(request.chat_id ?? '');
    const saved = admit(
      this.#context,
      request,
      found,
      others.map((live) => live.saved),
    );
    cancelGrace(others);
    if (saved.turn?.follows === null) this.#discardEarlierConversation(saved);
    this.emit('session', saved.chatId);
    return this.#takeUp(meetQuestions(this.#context, saved));
  }

  find(id: string): LiveReply | undefined {
    const closed = this.#open.has(id) ? undefined : this.#store.get(id);
    return closed ? new LiveReply(closed, () => {}) : this.#open.get(id);
  }

  requestStop(request: StopRequest): void {
    const sessions = this.#context.chatStore.sessionsOf(request.chatId);
    const queues = sessions.map(({ key }) => this.#queues.find(key)?.replies ?? []);
    requestStop(this.#context, request, queues, (live) => this.#stop(live));
  }

  /** A tab has loaded the chat, or has its socket back. */
  tabReturned(chatId: string): void {
    for (const live of this.#inChat(chatId)) if (!live.ended) live.emit('repeat');
  }

  messageDeleted(chatId: string, messageId: string): void {
    this.#context.turns.outdate(chatId, messageId);
    this.#context.prompts.removeWhere((prompt) => prompt.kind === 'marked' && prompt.chatId === chatId);
    for (const live of this.#inChat(chatId)) {
      if (![live.saved.messageId, live.saved.turn?.userMessageId].includes(messageId)) continue;
      // Left to finish, its stream would put the deleted message back.
      live.emit('mute');
      live.update({ deleted: true });
      this.#stop(live);
    }
  }

  /** Open WebUI sends no event for each chat of a deleted folder or user, so without ids all are checked. */
  async forgetDeleted(chatIds = this.#context.chatStore.savedChatIds(), deletedUserId?: string): Promise<void> {
    try {
      for (const chatId of await deletedAmong(this.#context, chatIds, deletedUserId)) {
        const sessions = this.#context.chatStore.sessionsOf(chatId);
        this.#discard(sessions.map(({ key }) => key));
        if (sessions.length > 0) this.emit('deleted', chatId);
      }
    } catch (error) {
      this.#context.log.warn(`Could not check for deleted chats: ${reasonOf(error)}`);
    }
  }

  /** The session of the chat's latest turn, for the chat's owner only. What `isOwner` may do never reaches a guest's. */
  sessionOf(chatId: string, userId: string, isOwner: boolean): string | undefined {
    const { chatStore } = this.#context;
    const latest = chatStore.sessionsOf(chatId).find(({ key }) => !(isOwner && chatStore.isGuests(key)));
    return latest?.ownerId === userId ? latest.key : undefined;
  }

  chatOf(sessionKey: string): { chatId: string; ownerId: string } | undefined {
    return this.#context.chatStore.session(sessionKey);
  }

  isBusy(sessionKey: string): boolean {
    return this.#queues.find(sessionKey)?.busy ?? false;
  }

  running(chatId: string): { messageId: string; reply: Reply }[] {
    const shown = this.#inChat(chatId).filter((live) => !live.ended && live.saved.message !== 'hidden');
    return shown.map(({ saved, reply }) => ({ messageId: saved.messageId, reply }));
  }

  #inChat(chatId: string): LiveReply[] {
    return [...this.#open.values()].filter((live) => live.saved.chatId === chatId);
  }

  #takeUp(saved: SavedReply): LiveReply {
    const live = this.#track(saved);
    if (saved.run !== 'over') this.#queues.of(saved.sessionKey)?.add(live);
    return live;
  }

  #track(saved: SavedReply): LiveReply {
    const { chatId, sessionKey, messageId } = saved;
    const live = new LiveReply(saved, () => this.#persist(live));
    let announced = live.reply;
    this.#open.set(saved.id, live);
    this.#persist(live);
    // After the caller's turn, in which the first reader joins.
    const deliver = (): void => {
      setImmediate(() => {
        this.emit('open', live);
        void this.#delivery.deliver(live);
      });
    };
    if (saved.message === 'placed' || saved.message === 'unplaced') deliver();
    live.on('change', () => {
      if (saved.message === 'hidden' && isSavedChat(chatId) && hasContent(live.reply)) {
        live.update({ message: 'unplaced' });
        deliver();
      }
      if (live.reply !== announced) {
        announced = live.reply;
        this.emit('reply', { chatId, sessionKey, messageId, reply: live.reply });
      }
      if (!live.closed && !(saved.message === 'hidden' && saved.run === 'over')) return;
      if (this.#open.delete(saved.id) && chatId.startsWith(API_CHAT_PREFIX)) this.#discard([sessionKey]);
    });
    return live;
  }

  #persist({ saved, closed }: LiveReply): void {
    if (saved.message === 'hidden' || this.#context.closing.aborted) return;
    this.#store.save(saved.run === 'over' ? { ...saved, turn: undefined } : saved, closed);
  }

  #stop(live: LiveReply): void {
    if (!live.ended) this.#queues.find(live.saved.sessionKey)?.stop(live);
  }

  /** A new temporary chat in a tab means that the one before it is gone. */
  #discardEarlierConversation({ chatId, sessionKey }: SavedReply): void {
    const conversation = (key: string): string => key.replace(/-m\d+$/, '');
    const keys = isSavedChat(chatId) ? [] : this.#context.chatStore.sessionsOf(chatId).map(({ key }) => key);
    this.#discard(keys.filter((key) => conversation(key) !== conversation(sessionKey)));
  }

  #discard(sessionKeys: string[]): void {
    if (sessionKeys.length === 0) return;
    for (const key of sessionKeys) {
      this.#queues.drop(key);
      this.#context.chatStore.discard(key);
    }
    void removeDiscarded(this.#context);
  }

  async #tidy(): Promise<void> {
    this.#store.prune();
    const abandoned = await abandonedSessions(this.#context);
    if (this.#context.closing.aborted) return;
    this.#discard(abandoned.filter((key) => !this.isBusy(key)));
    await removeDiscarded(this.#context);
  }
}
