import { READY, test } from '../cli/command.ts';
import { expectFaults } from '../cli/doctor.ts';
import { exec } from '../support/agent-runs.ts';
import { editFunction, hideFromImports, toggleFunction } from '../support/functions.ts';
import { defaultAnswer, expect } from '../support/index.ts';

const TOLD = 'openclaw_host is switched off, missing or broken. Plain chat works, but without the Status dialog';

test.afterEach(async ({ claw, stack }) => {
  await claw.finish(stack.server.env, 'install');
});

test('with the host function off, chat has cards, memory and Stop, and an admin is told once', async ({
  chat,
  gateway,
  model,
  owui,
}) => {
  await toggleFunction(owui, 'openclaw_host');
  const first = await model.script([[exec("printf 'from-%s' tool")], [{ text: 'Ran it.' }]]);
  await chat.open();
  await chat.ask(first.prompt());
  await expect(chat.lastReplyBody).toContainText(new RegExp(`${TOLD}.*Ran it`, 's'));
  await expect(chat.toolCards).toHaveCount(1);

  const second = await model.script([[{ text: 'Going on' }, { gate: 'never' }]]);
  await chat.send(second.prompt());
  await expect(chat.lastReplyBody).toHaveText('Going on');
  expect(JSON.stringify(await second.requests())).toContain('from-tool');
  await chat.stop();
  const sessions = () => gateway.request('sessions.list', { search: chat.page.url().split('/c/')[1] });
  await expect.poll(sessions).toMatchObject({ sessions: [{ hasActiveRun: false }] });

  await chat.reload();
  await expect(chat.replies).toContainText(['Ran it.', 'Going on']);
});

test('a host function that no longer loads does not stop the server from starting, or plain chat', async ({
  chat,
  owui,
  claw,
  stack,
}) => {
  await stack.stop('server');
  // As Open WebUI does with a function that fails to load.
  await toggleFunction(owui, 'openclaw_host');
  const start = await (async () => {
    await using _gone = await hideFromImports(owui, 'sqlalchemy.orm.attributes', 'flag_modified');
    const refused = claw.run(stack.server.env);
    await refused.shows(/did not accept our functions.*flag_modified.*Meanwhile Claw serves/s);
    return refused;
  })();
  await chat.open();
  await chat.ask('Hello');
  await expect(chat.lastReplyBody).toContainText(new RegExp(`${TOLD}.*${defaultAnswer}`, 's'));
  await start.stop();

  const service = claw.run({ ...stack.server.env, OWUI_API_KEY: '' });
  await service.shows(/admin is needed.*Meanwhile Claw serves.*claw-webui install/s);
  await chat.ask('Still there?');
  await expect(chat.lastReplyBody).toContainText(defaultAnswer);
  expect(service.output).not.toMatch(READY);
  await claw.finish(stack.server.env, 'install');
  await service.shows(READY);
  await service.stop();
});

test('an internal that is gone is named to an admin, and Stop still reaches Open WebUI', async ({ chat, owui }) => {
  {
    await using _gone = await hideFromImports(owui, 'open_webui.tasks', 'list_task_ids_by_item_id');
    await editFunction(owui, 'openclaw_host');
    await expect.poll(async () => (await owui.fetch('GET', '/static/loader.js')).text()).toContain('/claw/');
  }
  await chat.open();
  await chat.ask('Hello');
  await expect(chat.lastReplyBody).toContainText(
    new RegExp(`lacks tasks.list_task_ids_by_item_id.*${defaultAnswer}`, 's'),
  );
  expect((await owui.fetch('POST', `/api/tasks/chat/${await chat.id()}/stop`)).status).toBe(200);
});

test('with several workers, doctor asks for a restart after an update, and not after that restart', async ({
  claw,
  stack,
}) => {
  async function restartWithTwoWorkers(): Promise<void> {
    await stack.stop('owui', 'SIGKILL');
    await stack.start('owui', { env: { UVICORN_WORKERS: '2' } });
    await expect
      .poll(async () => (await stack.output('owui')).match(/Loaded module: function_openclaw_host/g), {
        timeout: 45_000,
      })
      .toHaveLength(2);
  }
  // Another address is a change to the functions like any other.
  const env = { ...stack.server.env, SERVER_URL: stack.server.url };
  await restartWithTwoWorkers();
  await claw.finish(env, 'install');
  const { output } = await claw.finish(env, 'doctor');
  expect(output).toMatch(/^FAULT Open WebUI's workers\n.*Restart Open WebUI/m);
  await restartWithTwoWorkers();
  expectFaults(await claw.finish(env, 'doctor'), {});
});
