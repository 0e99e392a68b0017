import { count, unique, upload } from '../files/samples.ts';
import { plainInterface } from '../stack/open-webui-client.ts';
import { expect } from '../support/index.ts';
import { liveAndReloaded } from '../support/saved.ts';
import { promptOf, test } from './fixtures.ts';

const TOOL = `
class Tools:
    def lucky_number(self) -> int:
        """Gives the lucky number."""
        return 7
`;

test('system prompts of the model, the folder and the user reach the agent, and are not stored', async ({
  chat,
  owui,
  model,
  preset,
}) => {
  const account = await owui.createUser('admin');
  const user = owui.as(account);
  await user.request('POST', '/api/v1/users/user/settings/update', {
    ui: { ...plainInterface, system: 'User rule.' },
  });
  const folder = await user.request<{ id: string }>('POST', '/api/v1/folders/', {
    name: 'Work',
    data: { system_prompt: 'Folder rule.' },
  });
  const id = await preset({ params: { system: 'Model rule for {{USER_NAME}}.' } });
  const script = await model.script([[{ text: 'Understood.' }]]);
  const tab = await chat.as(account);
  await tab.open({ model: id });
  await tab.ask(script.prompt());
  await user.request('POST', `/api/v1/chats/${await tab.id()}/folder`, { folder_id: folder.id });
  await tab.ask(script.prompt('Again'));

  const request = (await script.requests()).at(-1);
  expect(promptOf(request, script.marker)).toContain(`Model rule for ${account.name}.\nFolder rule.\nUser rule.`);
  expect(count(request?.text, 'User rule.')).toBe(1);
  await liveAndReloaded(tab, () => expect(tab.lastReplyBody).toHaveText('Understood.'));
});

for (const mode of ['native', 'legacy']) {
  test(`with ${mode} function calling, a preset's toggles and retrieval change nothing`, async ({
    chat,
    owui,
    model,
    preset,
    afterwards,
  }) => {
    const tool = unique('tool');
    await owui.request('POST', '/api/v1/tools/create', { id: tool, name: tool, content: TOOL, meta: {} });
    afterwards(() => owui.request('DELETE', `/api/v1/tools/id/${tool}/delete`));
    const meta = { toolIds: [tool], defaultFeatureIds: ['code_interpreter'], capabilities: { code_interpreter: true } };
    const script = await model.script([[{ text: 'Plain.' }]]);
    const word = unique('fact');
    await chat.open({ model: await preset({ params: { function_calling: mode }, meta }) });
    await upload(chat, [{ name: 'facts.txt', mimeType: 'text/plain', buffer: Buffer.from(word) }]);
    const sent = chat.page.waitForRequest('**/api/chat/completions');
    await chat.ask(script.prompt('First'));
    expect((await sent).postDataJSON()).toMatchObject({ tool_ids: [tool], features: { code_interpreter: true } });
    await chat.ask(script.prompt('Second'));

    const [first, second] = await script.requests();
    expect(count(first?.text, word)).toBe(1);
    expect(promptOf(first, script.marker)).not.toMatch(/attached_files|<source|Pyodide|lucky_number/);
    expect(promptOf(second, script.marker)).toMatch(
      new RegExp(`"user_id":"[^"]+"}\n\`\`\`\n\nSecond ${script.marker}$`),
    );
    expect(JSON.stringify(second?.body.tools)).not.toContain('lucky_number');
    await liveAndReloaded(chat, () => expect(chat.lastReplyBody).toContainText('Plain.'));
  });
}

test('a spoken message carries one note, and a typed one none', async ({ chat, model }) => {
  const script = await model.script([[{ text: 'Half past two.' }]]);
  await chat.open();
  // The call overlay, which needs a microphone, sets only this flag.
  await chat.page.route(
    '**/api/chat/completions',
    (route) => route.continue({ postData: { ...route.request().postDataJSON(), features: { voice: true } } }),
    { times: 1 },
  );
  await chat.ask(script.prompt('What time is it?'));
  await chat.ask(script.prompt('And now?'));

  const [spoken, typed] = await script.requests();
  expect(promptOf(spoken, script.marker)).toMatch(
    /```\n\n\[Voice call: your reply will be read aloud[^\n]+\]\n\nWhat time/,
  );
  expect(count(typed?.text, 'will be read aloud')).toBe(0);
  await liveAndReloaded(chat, async () => {
    await expect(chat.lastReplyBody).toHaveText('Half past two.');
    await expect(chat.page.getByText('read aloud')).toHaveCount(0);
  });
});
