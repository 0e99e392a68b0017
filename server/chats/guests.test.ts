import { expect, test } from 'vitest';
import type { z } from 'zod';
import { GUEST_TOOLS } from '../gateway/confinement.ts';
import { readValves } from '../settings/valve-schema.ts';
import { ChatStore } from '../store/chats.ts';
import { Database } from '../store/database.ts';
import { TurnStore } from '../store/turns.ts';
import type { ChatContext } from './context.ts';
import { seatFor } from './guests.ts';
import { sessionKeyFor } from './session-key.ts';
import type { Turn } from './turn.ts';

const person = (id: string, role: string) => ({ id, name: id, email: `${id}@example.com`, role });
const [owner, ada, bob] = [person('owner', 'admin'), person('ada', 'user'), person('bob', 'user')];

function world(typed: Record<string, string> = {}) {
  const tools = { allow: GUEST_TOOLS, fs: { workspaceOnly: true } };
  const answer = {
    path: '/state/openclaw.json',
    config: { agents: { entries: { guest: { tools }, ada: { tools } } } },
    agents: ['main', 'guest', 'ada', 'coder'].map((id) => ({ id, workspace: `/state/${id}` })),
  };
  const state = { up: true };
  const request = async (_method: string, _params: object, schema: z.ZodType) =>
    state.up ? schema.parse(answer) : Promise.reject(new Error('It is down.'));
  const database = new Database();
  const context = {
    ...{ database, link: { state, request }, chatStore: new ChatStore(database), turns: new TurnStore(database) },
    valves: { current: readValves(typed).valves },
  } as unknown as ChatContext;
  const seat = (sender: typeof owner, chatOwner: typeof owner | undefined) =>
    seatFor(context, { sender, chatOwner }, 'openclaw.default');
  return { context, state, seat };
}

test.each([
  [owner, owner, 'coder', false],
  [ada, ada, 'ada', true],
  [bob, bob, 'guest', true],
  [bob, owner, 'guest', true],
  [bob, ada, 'guest', true],
  [owner, ada, 'ada', true],
  [owner, undefined, 'guest', true],
])('sender and chat owner %# get their agent', async (sender, chatOwner, agentId, guest) => {
  const { seat } = world({ USER_AGENTS: 'ADA@example.com = ada;\r\nowner=coder' });
  expect(await seat(sender, chatOwner)).toEqual({ agentId, guest });
});

test("a guest's own agent has to be confined too", async () => {
  await expect(world({ USER_AGENTS: 'ada=coder' }).seat(ada, ada)).rejects.toThrow(/not confined.*guests coder"/);
});

test('while the Gateway is down, only an agent that was seen confined is waited for', async () => {
  const { seat, state } = world({ USER_AGENTS: 'ada=ada' });
  await seat(bob, bob);
  state.up = false;
  expect(await seat(bob, bob)).toEqual({ agentId: 'guest', guest: true });
  await expect(seat(ada, ada)).rejects.toThrow('could not be checked. It is down.');
});

test.each(['ada', 'ada=', 'ada=b c', 'ada=no!'])('USER_AGENTS %j is refused with a remedy', (USER_AGENTS) =>
  expect(readValves({ USER_AGENTS }).problems).toEqual([expect.stringMatching(/USER_AGENTS.*Enter /)]),
);

test('a guest and an owner on one agent get a session each in a chat', () => {
  const { context } = world();
  const place = { chatId: 'chat', ownerId: 'owner', messageId: 'message', model: 'model', agentId: 'family' };
  const keys = [false, true, false, true].map((guest) => {
    const key = sessionKeyFor(context, { guest, follows: null } as Turn, place, [], false);
    context.chatStore.use(key, 'chat', 'owner', true, guest);
    return key.replace('agent:family:openwebui-owner-', '');
  });
  expect(keys).toEqual(['chat', 'chat-guest', 'chat', 'chat-guest']);
});
