import { expect, poll, test } from '../support/index.ts';
import type { OwuiHandle } from '../support/owui.ts';
import { liveAndReloaded } from '../support/saved.ts';

type Prompt = { id: string; command: string; name: string; content: string; is_active: boolean };

async function ours(owui: OwuiHandle): Promise<Map<string, Prompt>> {
  const prompts = new Map<string, Prompt>();
  for (let page = 1; ; page++) {
    // The default order is by the second of the last change, and Postgres pages through ties in any order.
    const path = `/api/v1/prompts/list?tag=openclaw&order_by=name&page=${page}`;
    const { items } = await owui.request<{ items: Prompt[] }>('GET', path);
    if (items.length === 0) return prompts;
    for (const prompt of items) prompts.set(prompt.command, prompt);
  }
}

test("the Gateway's commands are prompts in the / menu, and follow the valves", async ({
  chat,
  gateway,
  model,
  owui,
  stack,
}) => {
  const call = (method: 'POST' | 'DELETE', prompt: Prompt | undefined, action: string, body?: object) =>
    owui.request(method, `/api/v1/prompts/id/${prompt?.id}/${action}`, body);
  const mine = { command: 'whoami', name: 'Mine', content: 'My own words' };
  const own = await owui.request<Prompt>('POST', '/api/v1/prompts/create', mine);
  const { commands } = await gateway.request<{ commands: { name: string }[] }>('commands.list', { agentId: 'main' });
  const leftOut = ['stop', 'new', 'reset', 'model', 'status', 'compact'];
  const names = commands.map(({ name }) => name).filter((name) => !leftOut.includes(name));
  const listed = (expected: string[]) =>
    poll(async () => [...(await ours(owui)).keys()].sort()).toEqual(expected.toSorted());

  try {
    await owui.setValves({ SYNC_SLASH_COMMANDS: true });
    await listed(names.filter((name) => name !== 'whoami'));
    const forUser = await owui.as(stack.owui.user).request<Prompt[]>('GET', '/api/v1/prompts/');
    expect(forUser.map(({ command }) => command)).toContain('help');

    await chat.open();
    await chat.input.pressSequentially('/hel');
    await chat.page.getByRole('button', { name: 'Show available commands.' }).click();
    await expect(chat.input).toHaveText('/help');
    await chat.page.locator('#send-message-button').click();
    await chat.waitUntilDone();

    await chat.input.pressSequentially('/skil');
    await chat.page.getByRole('button', { name: 'Run a skill by name.' }).click();
    await chat.page.getByPlaceholder('Skill name').fill('weather');
    await chat.page.getByRole('button', { name: 'Save' }).click();
    await expect(chat.input).toHaveText('/skill weather');

    const before = await ours(owui);
    await call('POST', before.get('help'), 'toggle');
    await call('DELETE', before.get('tools'), 'delete');
    await call('POST', before.get('goal'), 'update', { command: 'goal', name: 'Edited', content: 'Edited' });
    await liveAndReloaded(chat, () => expect(chat.lastReplyBody).toContainText('/commands'));
    expect(await model.requests({ containing: '/help' })).toEqual([]);
    await listed(names.filter((name) => !['whoami', 'tools'].includes(name)));

    await owui.setValves({ PROMPT_PREFIX: 'oc_', SLASH_COMMANDS_EXCLUDE: `${leftOut}, /Skill` });
    await listed(names.filter((name) => name !== 'skill').map((name) => `oc_${name}`));
    const after = await ours(owui);
    expect(after.get('oc_help')).toMatchObject({ content: '/help ', is_active: false });
    expect(after.get('oc_goal')).toMatchObject({ content: '/goal ', is_active: true });

    await owui.setValves({ SYNC_SLASH_COMMANDS: false });
    await listed([]);
    expect(await owui.request('GET', `/api/v1/prompts/id/${own.id}`)).toMatchObject(mine);
  } finally {
    await call('DELETE', own, 'delete');
  }
});
