import { EventEmitter } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { parsePromptPush } from '../gateway/prompts.ts';
import { Sessions } from '../gateway/sessions.ts';
import { LiveValves } from '../settings/valves.ts';
import { ChatStore } from '../store/chats.ts';
import { Database } from '../store/database.ts';
import { PromptStore } from '../store/prompts.ts';
import { Inbox } from './inbox.ts';

const owner = { id: 'owner', name: '', email: 'owner@example.com', role: 'admin' };
const guest = { id: 'guest', name: '', email: 'guest@example.com', role: 'user' };
const approval = (id: string, sessionKey: string, more = {}) => ({
  id,
  request: { command: 'ls', sessionKey, allowedDecisions: ['allow-once', 'deny'], ...more },
});
const question = (id: string, sessionKey: string, more = {}) => ({
  id,
  sessionKey,
  questions: [{ questionId: 'q', question: 'Why?', options: [], ...more }],
});

/** Each session is named after its chat. */
async function inboxWith(methods: Record<string, () => unknown> = {}) {
  const resolved: object[] = [];
  const link = Object.assign(new EventEmitter(), {
    state: { up: true },
    offers: (method: string) => method in methods,
    async request(method: string, params: object, schema: { parse(answer: unknown): unknown }) {
      if (method.endsWith('.resolve')) resolved.push(params);
      return schema.parse((await methods[method]?.()) ?? {});
    },
  });
  const [database, log] = [new Database(), pino({ enabled: false })];
  const [chatStore, prompts] = [new ChatStore(database), new PromptStore(database)];
  for (const [key, user] of Object.entries({ own: owner, guests: guest, 'temporary:1': owner, 'api:1': owner })) {
    chatStore.use(key, key, user.id, true, user === guest);
    prompts.setSender(key, user);
  }
  const context = {
    ...{ link, log, chatStore, prompts, closing: new AbortController().signal },
    sessions: new Sessions(link as never),
    valves: new LiveValves(database, log),
  };
  const inbox = new Inbox(context as never, new EventEmitter() as never);
  await setImmediate();
  return {
    inbox,
    resolved,
    waiting: (user = owner) => inbox.waitingFor(user).map(({ id }) => id),
    async emit(...event: [string, ...unknown[]]) {
      link.emit(...event);
      await setImmediate();
    },
  };
}

test('an approval of a session that is not ours is neither shown nor denied', async () => {
  const { emit, waiting, resolved } = await inboxWith();
  await emit('frame', 'exec.approval.requested', approval('a', 'agent:main:telegram'));
  expect([waiting(), resolved]).toEqual([[], []]);
});

test("an automation's approval shows in the chat that it reports to", async () => {
  const job = { id: 'job', name: 'Backup', sessionTarget: 'current', sessionKey: 'own' };
  const { emit, inbox } = await inboxWith({ 'cron.get': () => job });
  await emit('frame', 'exec.approval.requested', approval('a', 'cron', { cronExecutionSource: { jobId: 'job' } }));
  expect(inbox.waitingFor(owner)).toMatchObject([{ chatId: 'own', asker: 'Automation: Backup' }]);
});

test.each([
  ['guests', ['approval', 'secret']],
  ['temporary:1', ['approval', 'secret']],
  ['api:1', ['approval', 'secret', 'question']],
])('in %s, these are declined at once: %j', async (key, declined) => {
  const { emit, resolved, waiting } = await inboxWith();
  await emit('frame', 'exec.approval.requested', approval('approval', key));
  await emit('frame', 'question.requested', question('secret', key, { isSecret: true }));
  await emit('frame', 'question.requested', question('question', key));
  expect(resolved).toEqual(declined.map((id) => (id === 'approval' ? { id, decision: 'deny' } : { id, cancel: true })));
  expect([waiting(), waiting(guest)]).toEqual([[], key === 'guests' ? ['question'] : []]);
});

test('a response needs the right user, the whole id and an allowed decision, and counts once', async () => {
  const { emit, inbox, resolved } = await inboxWith();
  await emit('frame', 'exec.approval.requested', approval('abc', 'own'));
  await expect(inbox.respond({ ...owner, id: 'other' }, 'abc', 'allow-once')).rejects.toThrow('no longer waits');
  await expect(inbox.respond({ ...owner, role: 'user' }, 'abc', 'allow-once')).rejects.toThrow('no longer waits');
  await expect(inbox.respond(owner, 'ab', 'allow-once')).rejects.toThrow('no longer waits');
  await expect(inbox.respond(owner, 'abc', 'allow-always')).rejects.toThrow('does not offer');
  await Promise.allSettled([inbox.respond(owner, 'abc', 'deny'), inbox.respond(owner, 'abc', 'allow-once')]);
  expect(resolved).toEqual([{ id: 'abc', decision: 'deny' }]);
});

test('after a gap the list counts, except for what was pushed while it was read', async () => {
  let list: unknown = [approval('gone', 'own'), approval('decided', 'own')];
  const { emit, waiting } = await inboxWith({ 'exec.approval.list': () => list });
  expect(waiting()).toEqual(['gone', 'decided']);
  const slow = Promise.withResolvers();
  list = slow.promise;
  await emit('gap');
  await emit('frame', 'exec.approval.resolved', { id: 'decided' });
  await emit('frame', 'exec.approval.requested', approval('new', 'own'));
  slow.resolve([approval('decided', 'own'), approval('missed', 'own')]);
  await setImmediate();
  expect(waiting()).toEqual(['new', 'missed']);
});

test('whatever the fields of an approval hold, it can be denied', async () => {
  const field = fc.constantFrom('command', 'allowedDecisions', 'scope', 'envKeys', 'commandAnalysis', 'title', 'cwd');
  await fc.assert(
    fc.property(fc.dictionary(field, fc.jsonValue()), (request) => {
      const push = parsePromptPush('plugin.approval.requested', { id: 'a', request });
      expect(push?.prompt).toMatchObject({ decisions: expect.arrayContaining(['deny']) });
    }),
    { seed: 5, numRuns: 500 },
  );
});
