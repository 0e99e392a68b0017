import { Sessions } from '../../gateway/sessions.ts';
import { turnRequestSchema } from '../../openwebui/turn-request.ts';
import { LiveValves } from '../../settings/valves.ts';
import { ChatStore } from '../../store/chats.ts';
import { Database } from '../../store/database.ts';
import { PromptStore } from '../../store/prompts.ts';
import { TurnStore } from '../../store/turns.ts';
import { Chats } from '../chats.ts';
import type { ChatContext } from '../context.ts';
import { HostRetry } from '../host-retry.ts';
import { ModelGateway, ModelLink } from './gateway.ts';
import { ModelOpenWebui } from './open-webui.ts';

type Server = { chats: Chats; link: ModelLink; hostRetry: HostRetry; closing: AbortController };

/** The real `Chats`, queue and store, between a model of each host. */
export class World {
  readonly gateway = new ModelGateway();
  readonly owui = new ModelOpenWebui();
  readonly errors: string[] = [];
  /** The requests that reached the server, in order. */
  readonly accepted: string[] = [];
  server: Server | undefined;
  readonly #database = new Database();
  #count = 0;

  startServer(): void {
    if (this.server) return;
    const ignore = () => {};
    const log = {
      debug: ignore,
      info: ignore,
      warn: ignore,
      error: (...said: unknown[]) => this.errors.push(JSON.stringify(said)),
    };
    const [link, closing] = [new ModelLink(this.gateway), new AbortController()];
    // A killed process reaches nothing any more, although its promises and timers live on here.
    const untilKilled = <Target extends object>(target: Target, dead: () => unknown): Target =>
      new Proxy(target, {
        get:
          (_target, name) =>
          (...args: unknown[]) =>
            closing.signal.aborted ? dead() : Reflect.apply(Reflect.get(target, name) as () => unknown, target, args),
      });
    const database = untilKilled(this.#database, ignore);
    const hostRetry = new HostRetry(closing.signal);
    const context = {
      ...{ link, log, database, hostRetry, closing: closing.signal, host: this.owui.host },
      sessions: new Sessions(link as never, { link: link as never, have: () => false }),
      messages: untilKilled(this.owui.operations, () => new Promise(ignore)),
      chatStore: new ChatStore(database),
      turns: new TurnStore(database),
      prompts: new PromptStore(database),
      catalog: { models: [], resolve: () => ({ agentId: 'main', model: null, thinkingLevels: [] }) },
      valves: new LiveValves(database, log),
    };
    const chats = new Chats(context as unknown as ChatContext);
    this.server = { chats, link, hostRetry, closing };
    this.owui.findReply = (id) => chats.find(id);
    link.connect();
  }

  killServer(): void {
    this.server?.closing.abort();
    this.server?.link.removeAllListeners().disconnect();
    this.server = undefined;
    this.owui.findReply = undefined;
    this.owui.cutConnections();
  }

  send(): void {
    if (!this.owui.up || !this.server) return;
    const id = `user${++this.#count}`;
    const { parentId } = this.owui.add(id, id);
    const reply = this.owui.add(`reply-to-${id}`);
    const request = turnRequestSchema.parse({
      ...{ task_id: reply.id, chat_id: 'chat', message_id: reply.id, model: 'openclaw.default', stream: true },
      user: { id: 'owner', role: 'admin' },
      user_message: { id, parentId },
      newest: { role: 'user', content: id },
      history: [],
      valves: {},
    });
    this.accepted.push(id);
    this.owui.write(reply.id, async () => this.server?.chats.submit(request));
  }

  /** With `certain`, as the page script reports it. */
  stop(certain: boolean): void {
    if (!this.owui.up || !this.server) return;
    this.server.chats.requestStop({ chatId: 'chat', userId: 'owner', certain });
    this.owui.cancelTasks();
  }

  agentRun(): void {
    this.gateway.agentRun('agent:main:openwebui-owner-chat', `agent${++this.#count}`);
  }

  startOpenWebui(): void {
    this.owui.up = true;
    this.server?.hostRetry.hostIsBack();
  }
}
