import type { Action, Topic } from '../../server/routes/live-messages.ts';
import { addAutomation, exec, spawn, tasksOf } from '../support/agent-runs.ts';
import { expect, poll, test } from '../support/index.ts';
import { pageSocket } from '../support/page-socket.ts';
import { sessionKeyOf } from '../support/saved.ts';
import { clawOf } from './claw-page.ts';

const all = (requests: { name: string }[], type: string) => requests.map(({ name }) => `${name}: ${type}`);

test("a second user is refused everything of the first one's, and only owners act", async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const child = await model.script([[{ gate: 'never' }]]);
  const parent = await model.script([
    [spawn(child.prompt(), { label: 'Private' })],
    [exec('sleep 600', { background: true })],
    [{ text: 'On it.' }],
  ]);
  await chat.open();
  await chat.ask(parent.prompt());
  const [firstChat, firstSession] = [await chat.id(), await sessionKeyOf(chat, owui)];
  const { id: automationId } = await addAutomation(gateway, firstSession, 'Hello');
  const tasks = () => tasksOf(gateway, firstSession);
  await poll(tasks).toHaveLength(2);
  const childKey = (await tasks()).find((task) => task.kind === 'subagent')?.childSessionKey ?? '';
  const jobId = (await tasks()).find((task) => task.kind === 'exec')?.id ?? '';
  await gateway.request('sessions.patch', { key: 'agent:main:main', model: null });

  const sections = ['chat', 'context', 'limits', 'background', 'subagents', 'previews', 'agents', 'cost'] as const;
  const topicsOn = (chatId: string, keys: string[]): Topic[] =>
    keys.map((key) => ({ name: 'run', chatId, key, earlier: 0 }));
  const actionsOn = (chatId: string, keys: string[]): Action[] => [
    ...keys.map((key) => ({ name: 'stop-subagent', chatId, key }) as const),
    ...keys.map((key) => ({ name: 'message-subagent', chatId, key, text: 'From a stranger' }) as const),
    { name: 'stop-job', chatId, jobId },
    ...(['run', 'pause', 'resume', 'remove'] as const).map(
      (change) => ({ name: 'change-automation', chatId, automationId, change }) as const,
    ),
  ];
  const firstTopics = [...sections.map((name) => ({ name, chatId: firstChat })), ...topicsOn(firstChat, [childKey])];
  const ownerActions: Action[] = [
    ...actionsOn(firstChat, [childKey]),
    { name: 'compact', chatId: firstChat },
    { name: 'change-goal', chatId: firstChat, goalId: 'goal', change: 'clear' },
  ];
  using first = await pageSocket(owui.url, owui.account.token);
  expect(await first.watch(firstTopics)).toEqual(all(firstTopics, 'view'));

  // The second user is an owner too, with a chat of their own to ask through.
  const account = await owui.createUser('admin');
  const theirs = await chat.as(account);
  await theirs.open();
  await theirs.ask('Hello');
  const secondChat = await theirs.id();
  const foreignKeys = [childKey, firstSession, 'agent:main:main', childKey.toUpperCase()];
  const topics: Topic[] = [
    ...firstTopics,
    { name: 'agent', chatId: firstChat, callId: 'call' },
    ...topicsOn(secondChat, foreignKeys),
  ];
  const actions: Action[] = [
    ...ownerActions,
    { name: 'set-thinking', chatId: firstChat, level: 'high' },
    { name: 'find-subagent', chatId: firstChat, messageId: 'message', cardName: '🤖 Private', position: 0 },
    ...actionsOn(secondChat, foreignKeys),
  ];
  using second = await pageSocket(owui.url, account.token);
  expect(await second.watch(topics)).toEqual(all(topics, 'refused'));
  expect(await second.act(actions)).toEqual(all(actions, 'refused'));
  expect(await second.ask({ type: 'act', action: { name: 'unknown' } })).toMatchObject({ type: 'problem' });

  const claw = clawOf(chat);
  await claw.open();
  await expect(claw.dialog.getByRole('button', { name: /^(Compact|Stop|Remove)/ })).toHaveCount(3);
  await owui.setValves({ OWNER_USERS: account.email });
  await expect(claw.section('Rate limits')).toBeHidden();
  await expect(claw.dialog.getByRole('button', { name: /^(Compact|Stop|Remove)/ })).toHaveCount(0);
  expect(await first.act(ownerActions)).toEqual(all(ownerActions, 'refused'));
  expect((await tasks()).map((task) => task.status)).toEqual(['running', 'running']);

  await owui.request('DELETE', `/api/v1/users/${account.id}`);
  expect(await second.closed).toBe(4401);
  expect(await (await pageSocket(owui.url, 'no token')).closed).toBe(4401);
  await gateway.request('cron.remove', { id: automationId });
});
