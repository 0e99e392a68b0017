import { exec } from '../support/agent-runs.ts';
import { expect, poll, test } from '../support/index.ts';

type Sessions = { sessions: { key: string }[] };

function streamedText(stream: string): string {
  const chunks = [...stream.matchAll(/^data: (\{.*)$/gm)].map(([, json = '']) => JSON.parse(json));
  return chunks.map((chunk) => chunk.choices[0].delta.content ?? '').join('');
}

test('an API call with no chat gets a normal reply, streamed or not, and leaves no session', async ({
  owui,
  model,
  gateway,
}) => {
  const script = await model.script([
    [{ text: 'Looking.' }, exec('true')],
    [{ tokens: ['It is', ' teal.'], everyMs: 100 }],
  ]);
  const keys = async () =>
    (await gateway.request<Sessions>('sessions.list', { search: owui.account.id, limit: 1000 })).sessions.map(
      ({ key }) => key,
    );
  const before = await keys();
  const messages = [
    { role: 'user', content: 'My colour is teal.' },
    { role: 'assistant', content: 'Noted.' },
    { role: 'user', content: script.prompt('What is my colour?') },
  ];
  const body = { model: 'openclaw.default', messages };

  expect(await owui.request('POST', '/api/chat/completions', body)).toMatchObject({
    object: 'chat.completion',
    choices: [{ message: { role: 'assistant', content: 'Looking.\n\nIt is teal.' }, finish_reason: 'stop' }],
  });
  const stream = await (await owui.fetch('POST', '/api/chat/completions', { ...body, stream: true })).text();
  expect(streamedText(stream)).toBe('Looking.\n\nIt is teal.');
  expect(stream.trimEnd()).toMatch(/data: \[DONE\]$/);

  expect((await script.requests())[0]?.text).toContain('My colour is teal.');
  await poll(async () => (await keys()).filter((key) => !before.includes(key))).toEqual([]);
});

test("Open WebUI's background tasks get an empty answer, and Merge Responses a real one", async ({ owui, model }) => {
  const script = await model.script([[{ text: 'Merged.' }]]);
  const asked = script.prompt('Tea or coffee?');
  const body = { model: 'openclaw.default', messages: [{ role: 'user', content: asked }], prompt: asked };
  for (const task of ['title', 'tags', 'follow_up', 'emoji', 'image_prompt']) {
    expect(await owui.request('POST', `/api/v1/tasks/${task}/completions`, body)).toMatchObject({
      choices: [{ message: { content: '' } }],
    });
  }
  expect(await model.requests({ containing: script.marker })).toEqual([]);

  const merge = { ...body, responses: ['Tea.', 'Coffee.'], stream: true };
  expect(streamedText(await (await owui.fetch('POST', '/api/v1/tasks/moa/completions', merge)).text())).toBe('Merged.');
});
