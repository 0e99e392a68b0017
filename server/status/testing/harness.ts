import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { pino } from 'pino';
import { onTestFinished } from 'vitest';
import { Sessions } from '../../gateway/sessions.ts';
import { foldAll } from '../../reply/fold.ts';
import { emptyReply, type RunEvent } from '../../reply/reply.ts';
import type { Action, ServerMessage, Topic } from '../../routes/live-messages.ts';
import { LiveValves } from '../../settings/valves.ts';
import { Database } from '../../store/database.ts';
import { createStatus } from '../status.ts';

export const chatId = 'chat';
export const sessionKey = 'agent:main:chat';
export const never = () => new Promise(() => {});

/** The status service on a Gateway that offers just these methods, for what the real one cannot be made to show. */
export function statusWith(methods: Record<string, (params: never) => unknown>) {
  const requests: string[] = [];
  const link = Object.assign(new EventEmitter().setMaxListeners(0), {
    state: { up: true },
    offers: (method: string) => method in methods,
    async request(method: string, params: never, schema: { parse(answer: unknown): unknown }) {
      requests.push(method);
      if (!methods[method]) throw new Error(`unknown method: ${method}`);
      return schema.parse(await methods[method](params));
    },
  });
  let reply = emptyReply;
  const chats = Object.assign(new EventEmitter(), {
    sessionOf: (id: string) => (id === chatId ? sessionKey : undefined),
    chatOf: (key: string) => (key === sessionKey ? { chatId } : undefined),
    isBusy: () => false,
    running: () => (reply.state === 'running' ? [{ messageId: 'message', reply }] : []),
  });
  const [database, log] = [new Database(), pino({ enabled: false })];
  const status = createStatus({
    link: link as never,
    sessions: new Sessions(link as never),
    chats: chats as never,
    inbox: { waitingFor: () => [] } as never,
    prompts: new EventEmitter() as never,
    catalog: Object.assign(new EventEmitter(), { models: [] }) as never,
    valves: new LiveValves(database, log),
    database,
    log,
  });
  onTestFinished(status.close);

  const latest = new Map<number, ServerMessage>();
  const owner = { id: 'owner', name: 'Owner', email: 'owner@example.com', role: 'admin' };
  const visitor = status.connect(owner, (message) => latest.set(message.id, message));
  let lastId = 0;
  /** Gives the newest view or answer, once all that can happen has. */
  const answerTo = (id: number) => async () => {
    await setImmediate();
    const message = latest.get(id);
    return message?.type === 'view' ? message.view : message;
  };
  return {
    link,
    requests,
    leave: visitor.leave,
    watch(topic: Omit<Topic, 'chatId'> & Record<string, unknown>) {
      visitor.receive({ type: 'watch', id: ++lastId, topic: { chatId, ...topic } as Topic });
      return answerTo(lastId);
    },
    act(action: Action) {
      visitor.receive({ type: 'act', id: ++lastId, action });
      return answerTo(lastId);
    },
    /** The chat's reply goes on with these events. */
    hear(...events: RunEvent[]) {
      reply = foldAll(reply, events);
      chats.emit('reply', { chatId, sessionKey, messageId: 'message', reply });
    },
    pushRow: (session: { key: string } & Record<string, unknown>) =>
      link.emit('frame', 'sessions.changed', { sessionKey: session.key, session }),
  };
}

export const call = (id: string, name: string, args: object, text?: string, failed = false): RunEvent[] => [
  { type: 'tool-start', id, name, args },
  ...(text === undefined ? [] : [{ type: 'tool-result', id, text, failed } as const]),
];
