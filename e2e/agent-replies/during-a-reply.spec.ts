import { randomUUID } from 'node:crypto';
import { addAutomation, spawn } from '../support/agent-runs.ts';
import { defaultAnswer, expect, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, liveAndReloaded, sessionKeyOf } from '../support/saved.ts';

const half = [{ text: 'First half' }, { gate: 'half' }, { text: ', second half.' }];

for (const script of ['with', 'without']) {
  test(`Send now lets the run and its sub-agent finish, then answers (${script} the page script)`, async ({
    chat,
    model,
    owui,
  }) => {
    const child = await model.script([[{ gate: 'work' }, { text: 'Done.' }]]);
    const first = await model.script([[spawn(child.prompt(), { label: 'Helper' })], half]);
    const second = await model.script([[{ text: 'Second answer.' }]]);
    if (script === 'without') {
      await chat.blockScript();
      // A busy machine can take longer than the default from the stop request to the message.
      await owui.setValves({ INTERRUPT_GRACE_SECONDS: 60 });
    }
    await chat.open();
    await chat.send(first.prompt());
    await expect(chat.lastReplyBody).toContainText('First half');
    await child.reached('work');

    await chat.type(second.prompt());
    if (script === 'without') await chat.page.getByRole('button', { name: 'Send now' }).click();
    await expect(chat.lastReply).toContainText('Queued');
    await first.release('half');

    const saved = [
      anyUserMessage,
      ['🤖 Helper → Started: Helper', 'First half, second half.'],
      anyUserMessage,
      ['Second answer.'],
    ];
    await expectSaved(owui, await chat.id(), saved);
    await liveAndReloaded(chat, () =>
      expect(chat.replies).toHaveText([/First half, second half\./, /Second answer\./]),
    );
    expect((await child.requests()).map((request) => request.aborted)).toEqual([false]);
  });
}

test("Stop ends the agent's own run at once, and the message queued behind it still runs", async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const first = await model.script([half]);
  const second = await model.script([[{ text: 'Second answer.' }, { gate: 'end' }]]);
  await chat.open();
  await chat.ask('Hello');
  await (await addAutomation(gateway, await sessionKeyOf(chat, owui), first.prompt())).start();
  await expect(chat.lastReplyBody).toContainText('First half');
  await chat.type(second.prompt());
  await expect(chat.lastReply).toContainText('Queued');

  await chat.stop();

  await expect(chat.lastReplyBody).toContainText('Second');
  await expect(chat.stopButton).toBeVisible();
  await second.release('end');
  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    [defaultAnswer],
    ['First half'],
    anyUserMessage,
    ['Second answer.'],
  ]);
  await liveAndReloaded(chat, () => expect(chat.replies).toHaveText([/scripted/, /First half/, /Second answer\./]));
  await first.expectAborted();
});

test('a repeated request for the same reply runs nothing twice', async ({ chat, model, owui }) => {
  const script = await model.script([half]);
  await chat.open();
  const request = chat.page.waitForRequest('**/api/chat/completions');
  await chat.send(script.prompt());
  await script.reached('half');
  const again = { ...(await request).postDataJSON(), chat_id: await chat.id(), session_id: randomUUID() };

  await owui.request('POST', '/api/chat/completions', again);
  await script.release('half');

  await owui.untilTasksEnd(await chat.id());
  await expectSaved(owui, await chat.id(), [anyUserMessage, ['First half, second half.']]);
  await liveAndReloaded(chat, () => expect(chat.lastReplyBody).toHaveText('First half, second half.'));
  expect(await script.requests()).toHaveLength(1);
});
