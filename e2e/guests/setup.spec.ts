import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ApiChat } from '../support/api-chat.ts';
import { defaultAnswer, expect } from '../support/index.ts';
import { removeGuests, setAccess, test } from './fixtures.ts';

test.afterAll(() => removeGuests('guest'));

test('a guest is refused until "claw-webui guests" has made a confined agent, which doctor then watches', async ({
  claw,
  gateway,
  guest,
  model,
  owui,
  sessionsOf,
  stack,
}) => {
  const config = () => readFileSync(join(stack.gateway.stateDir, 'openclaw.json'), 'utf8');
  const chat = new ApiChat(guest);
  await setAccess('openclaw.default', guest.account.id);
  expect(await chat.ask('Too early')).toMatch(/no agent for guests yet.*"claw-webui guests"/);
  await setAccess('openclaw.default');

  const before = config();
  const unasked = await claw.finish(stack.server.env, 'guests');
  expect(unasked).toMatchObject({ exitCode: 1, output: expect.stringMatching(/"workspaceOnly": true.*add --yes/s) });
  const declined = claw.run(stack.server.env, { args: ['guests'], terminal: true });
  await declined.answer('Go ahead?', '');
  await declined.shows('Nothing was changed');
  expect([config(), await guest.ourModels()]).toEqual([before, []]);

  expect(await claw.finish(stack.server.env, 'guests', '--yes')).toMatchObject({ exitCode: 0 });
  const shown = JSON.parse(/^\{.*^\}/ms.exec(unasked.output)?.[0] ?? '');
  expect(JSON.parse(config()).agents.entries.guest).toMatchObject(shown);
  expect(await guest.ourModels()).toEqual(['openclaw.default']);
  expect(await chat.ask('And now?')).toBe(defaultAnswer);
  const sessionKey = `agent:guest:openwebui-${guest.account.id}-${chat.id}`;
  expect(await sessionsOf(guest.account, chat.id)).toEqual([sessionKey]);
  await stack.relays.gateway.cut();
  expect(await chat.ask('After a lost connection')).toBe(defaultAnswer);
  const owners = new ApiChat(owui);
  await owners.ask('Hello');
  const sentByOwner = async (key: string | undefined) =>
    JSON.stringify(await gateway.request('chat.history', { sessionKey: key })).includes('"senderIsOwner":true');
  const [ownersKey] = await sessionsOf(owui.account, owners.id);
  expect([await sentByOwner(sessionKey), await sentByOwner(ownersKey)]).toEqual([false, true]);
  expect((await claw.finish(stack.server.env, 'doctor')).output).toMatch(/^ok +Agent "guest" is confined/m);

  const { hash: baseHash } = await gateway.request<{ hash: string }>('config.get');
  const tools = { allow: [...shown.tools.allow, 'exec'] };
  await gateway.request('config.patch', {
    baseHash,
    raw: JSON.stringify({ agents: { entries: { guest: { tools } } } }),
  });
  expect(await chat.ask('Too loose')).toContain('The agent for guests is not confined');
  expect(await claw.finish(stack.server.env, 'doctor')).toMatchObject({
    exitCode: 1,
    output: expect.stringMatching(/FAULT Agent "guest" is confined\n.*it may use exec.*"claw-webui guests"/),
  });
  expect(await model.requests({ containing: 'Too loose' })).toEqual([]);

  expect(await claw.finish(stack.server.env, 'guests', '--yes')).toMatchObject({ exitCode: 0 });
  expect(JSON.parse(config()).agents.entries.guest).toMatchObject(shown);
});
