import { test } from './cli/command.ts';
import { clawOf } from './status/claw-page.ts';
import { defaultAnswer, expect } from './support/index.ts';

type Row = { id: string };

test('uninstall removes what is ours and no chat, and a start installs again', async ({ stack, claw, owui, chat }) => {
  await chat.open();
  await chat.ask('Before');
  const id = await chat.id();
  await expect(clawOf(chat).button).toBeVisible();
  const ids = async (path: string) => (await owui.request<Row[]>('GET', path)).map((row) => row.id);
  const addPrompt = (command: string, meta: object) =>
    owui.request<Row>('POST', '/api/v1/prompts/create', {
      command,
      name: command,
      content: 'x',
      tags: ['openclaw'],
      meta,
    });
  const ours = await addPrompt('ours', { claw: true });
  await owui.request('POST', `/api/v1/prompts/id/${ours.id}/toggle`);
  const theirs = await addPrompt('theirs', {});
  const preset = { id: 'openclaw.preset', name: 'Preset', base_model_id: 'openclaw.default', meta: {}, params: {} };
  await owui.request('POST', '/api/v1/models/create', preset);
  expect(await ids('/api/v1/models/all')).toContain('openclaw.default');

  try {
    expect(await claw.finish({ STATE_DIR: stack.server.stateDir }, 'uninstall')).toEqual({
      exitCode: 1,
      output: expect.stringContaining('Set OWUI_API_KEY'),
    });
    expect(await claw.finish(stack.server.env, 'uninstall')).toEqual({
      exitCode: 0,
      output: expect.stringMatching(/Removed 2 functions, \d+ models and 1 prompt /),
    });
    expect(await ids('/api/v1/functions/')).toEqual([]);
    expect((await ids('/api/v1/models/all')).filter((model) => model.startsWith('openclaw.'))).toEqual([preset.id]);
    expect(await owui.request('GET', '/api/v1/prompts/list?tag=openclaw')).toMatchObject({
      items: [{ id: theirs.id }],
    });
    expect(await (await owui.fetch('GET', '/static/loader.js')).text()).not.toContain('/claw/');
    await chat.reload();
    await expect(chat.userMessages).toContainText(['Before']);
    await expect(chat.replies).toContainText([defaultAnswer]);
    await expect(chat.page.locator('claw-ui')).toHaveCount(0);
  } finally {
    await owui.request('DELETE', `/api/v1/prompts/id/${theirs.id}/delete`);
    await owui.request('POST', '/api/v1/models/model/delete', preset);
    await stack.stop('server');
  }

  await stack.start('server');
  await chat.open({ id });
  await chat.ask('After');
  await expect(chat.replies).toContainText([defaultAnswer, defaultAnswer]);
  expect(await ids('/api/v1/models/all')).toContain('openclaw.default');
});
