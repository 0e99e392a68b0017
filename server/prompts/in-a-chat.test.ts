import { pino } from 'pino';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Chats } from '../chats/chats.ts';
import { HostRetry } from '../chats/host-retry.ts';
import { ModelGateway, ModelLink } from '../chats/testing/gateway.ts';
import { ModelOpenWebui } from '../chats/testing/open-webui.ts';
import { Sessions } from '../gateway/sessions.ts';
import { turnRequestSchema } from '../openwebui/turn-request.ts';
import { LiveValves } from '../settings/valves.ts';
import { ChatStore } from '../store/chats.ts';
import { Database } from '../store/database.ts';
import { PromptStore } from '../store/prompts.ts';
import { TurnStore } from '../store/turns.ts';
import { Inbox } from './inbox.ts';

vi.mock('node:timers/promises', () => import('../testing/timers.ts'));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const admin = (id: string) => ({ id, name: id, email: `${id}@example.com`, role: 'admin' });
const [owner, colleague] = [admin('owner'), admin('colleague')];
const sessionKey = 'agent:main:openwebui-owner-chat';
const settle = () => vi.advanceTimersByTimeAsync(1500);

/** The real queue and inbox, in a chat that its owner has shared with a colleague. */
function sharedChat() {
  const [gateway, owui, database, log] = [
    new ModelGateway(),
    new ModelOpenWebui(),
    new Database(),
    pino({ enabled: false }),
  ];
  const link = new ModelLink(gateway);
  const requests = vi.spyOn(link, 'request');
  const valves = new LiveValves(database, log);
  const closing = new AbortController().signal;
  const context = {
    ...{ link, log, database, valves, closing, hostRetry: new HostRetry(closing) },
    ...{ chatStore: new ChatStore(database), turns: new TurnStore(database), prompts: new PromptStore(database) },
    host: { ...owui.host, user: async () => owner, mayWrite: async () => true },
    messages: { ...owui.operations, output: async () => [] },
    sessions: new Sessions(link as never, { link: link as never, have: () => false }),
    catalog: { models: [], resolve: () => ({ agentId: 'main', model: null, thinkingLevels: [] }) },
  } as never;
  const chats = new Chats(context);
  const inbox = new Inbox(context, chats);
  owui.findReply = (id) => chats.find(id);
  link.connect();

  return {
    inbox,
    valves,
    waiting: (user = owner) => inbox.waitingFor(user).map(({ id }) => id),
    sent: (method: string) => requests.mock.calls.flatMap(([called, params]) => (called === method ? params : [])),
    async say(user: typeof owner, content: string) {
      const { id, parentId } = owui.add(`message-${owui.messages.length}`, content);
      const reply = owui.add(`reply-to-${id}`);
      const request = turnRequestSchema.parse({
        ...{ task_id: reply.id, chat_id: 'chat', message_id: reply.id, model: 'openclaw.default', stream: true },
        ...{ user, user_message: { id, parentId }, newest: { role: 'user', content }, history: [], valves: {} },
      });
      owui.write(reply.id, () => chats.submit(request));
      await settle();
    },
    async finishRun() {
      for (let word = 0; word < 4; word += 1) gateway.step();
      await settle();
    },
    async push(event: string, payload: object) {
      link.emit('frame', event, payload);
      await settle();
    },
  };
}

const question = (id: string) => ({ id, sessionKey, questions: [{ questionId: 'q', question: 'Why?' }] });

test('a question goes to whoever sent the running message, not one that is queued', async () => {
  const { say, push, finishRun, waiting } = sharedChat();
  await say(owner, 'First');
  await say(colleague, 'Second');
  await push('question.requested', question('of-first'));
  expect([waiting(owner), waiting(colleague)]).toEqual([['of-first'], []]);

  await push('question.resolved', { id: 'of-first' });
  await finishRun();
  await push('question.requested', question('of-second'));
  expect([waiting(owner), waiting(colleague)]).toEqual([[], ['of-second']]);
});

test("a demoted owner can no longer answer the owners' agent, and its approvals are denied", async () => {
  const { say, push, waiting, inbox, valves, sent } = sharedChat();
  await say(owner, 'First');
  await push('question.requested', question('before'));
  expect(waiting()).toEqual(['before']);

  valves.apply({ OWNER_USERS: colleague.email });
  await push('question.requested', question('after'));
  await push('exec.approval.requested', { id: 'approval', request: { command: 'ls', sessionKey } });

  expect([waiting(owner), waiting(colleague)]).toEqual([[], []]);
  await expect(inbox.respond(owner, 'before', [['Because']])).rejects.toThrow('no longer waits');
  expect(sent('question.resolve')).toEqual([]);
  expect(sent('exec.approval.resolve')).toEqual([{ id: 'approval', decision: 'deny' }]);
});

test.each([
  ['/exec security=full', '\u2060/\u2060exec security=full'],
  ['Yes, with /model other', '\u2060Yes, with /\u2060model other'],
  ['! rm notes.txt', '\u2060! rm notes.txt'],
  ['Stop', '\u2060Stop'],
  ['In /home/me/notes', '\u2060In /home/me/notes'],
])("a marker's answer %j reaches the agent with no command in it", async (answer, message) => {
  const { say, finishRun, waiting, inbox, sent } = sharedChat();
  // The reply repeats the message and adds a colon, which makes it a marker.
  await say(owner, 'OpenClaw needs input');
  await finishRun();
  await Promise.all([inbox.respond(owner, waiting()[0] ?? '', [[answer]]), settle()]);
  expect(sent('chat.send').map((params) => params.message)).toEqual(['OpenClaw needs input', message]);
});
