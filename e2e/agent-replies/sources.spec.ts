import { latch } from '../extras/support.ts';
import { addAutomation, announcement, exec, type Gateway, spawn, tasksOf, untilIdle } from '../support/agent-runs.ts';
import { cardsOf } from '../support/cards.ts';
import { expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, greeting, liveAndReloaded, sessionKeyOf } from '../support/saved.ts';

const spawned = (name: string) => `🤖 ${name} → Started: ${name}`;

async function untilCompleted(gateway: Gateway, sessionKey: string, kind: string): Promise<void> {
  const status = async () => (await tasksOf(gateway, sessionKey)).find((task) => task.kind === kind)?.status;
  await poll(status).toBe('completed');
}

test("an automation's runs are live replies in every tab, one after the other", async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const script = await model.script([
    [exec('echo tick')],
    [{ text: 'Time to' }, { gate: 'half' }, { text: ' stretch.' }],
  ]);
  await chat.open();
  await chat.ask('Hello');
  const tab = await chat.secondTab();
  const automation = await addAutomation(gateway, await sessionKeyOf(chat, owui), script.prompt());

  const first = automation.runToEnd();
  for (const open of [chat, tab]) {
    await expect(open.lastReplyBody).toContainText('Time to');
    await expect(open.stopButton).toBeVisible();
    await poll(() => cardsOf(open)).toEqual(['exec: green']);
  }
  await script.release('half');
  await first;
  await automation.runToEnd();
  await expect(chat.replies).toHaveCount(3);
  await chat.waitUntilDone();
  await chat.ask('Thanks');

  const reminder = ['exec → tick', 'Time to stretch.'];
  await expectSaved(owui, await chat.id(), [...greeting, reminder, reminder, anyUserMessage, [expect.any(String)]]);
  await expect(tab.replies).toHaveCount(4);
});

test("a reminder for the current session, and another session's message, become replies", async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const reminder = await model.script([[{ text: 'Drink some water.' }]]);
  const pong = await model.script([[{ text: 'Pong.' }]]);
  await model.script([[{ text: 'REPLY_SKIP' }]], { trigger: 'Pong.' });
  await model.script([[{ text: 'ANNOUNCE_SKIP' }]], { trigger: 'Agent-to-agent announce step' });
  await chat.open();
  await chat.ask('Hello');
  const sessionKey = await sessionKeyOf(chat, owui);

  await (await addAutomation(gateway, sessionKey, reminder.prompt(), 'current')).start();
  await expect(chat.lastReplyBody).toHaveText('Drink some water.');

  const sender = await model.script([
    [{ tools: [{ name: 'sessions_send', args: { sessionKey, message: pong.prompt(), timeoutSeconds: 0 } }] }],
  ]);
  await gateway.request('chat.send', {
    sessionKey: `agent:main:${sender.marker}`,
    message: sender.prompt(),
    idempotencyKey: sender.marker,
  });

  await expectSaved(owui, await chat.id(), [...greeting, ['Drink some water.'], ['Pong.']]);
  await liveAndReloaded(chat, () => expect(chat.lastReplyBody).toHaveText('Pong.'));
});

test("a sub-agent's result reaches the chat through its idle parent, or as a card when the parent is silent", async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const seven = await model.script([[{ gate: 'work' }, { text: 'The number is 7.' }]]);
  const nine = await model.script([[{ gate: 'work' }, exec('true')], [{ text: 'The number is 9.' }]]);
  const parent = await model.script([
    [spawn(seven.prompt(), { label: 'Seven' })],
    [spawn(`Find nine. ${nine.marker}`)],
    [{ text: 'On it.' }],
  ]);
  await model.script([[{ text: 'It found 7.' }]], { trigger: new RegExp(`${announcement}.*The number is 7`, 's') });
  await model.script([[{ text: 'NO_REPLY' }]], { trigger: new RegExp(`${announcement}.*The number is 9`, 's') });
  await chat.open();
  await chat.ask(parent.prompt());
  const sessionKey = await sessionKeyOf(chat, owui);

  await untilIdle(gateway, sessionKey);
  await seven.release('work');
  await expect(chat.lastReplyBody).toHaveText('It found 7.');
  await untilIdle(gateway, sessionKey);
  await nine.release('work');

  const started = [spawned('Seven'), spawned('Find nine.'), 'On it.'];
  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    started,
    ['It found 7.'],
    ['Sub-agent: Find nine. → The number is 9.'],
  ]);
  await liveAndReloaded(chat, () => poll(() => cardsOf(chat)).toEqual(['Sub-agent: Find nine.: green']));
});

test("a sub-agent's result joins a parent that is still running, and follows one that yielded", async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const quick = await model.script([[{ gate: 'work' }, { text: 'Quick result.' }]]);
  const busy = await model.script([[spawn(quick.prompt(), { label: 'Quick' })], [{ gate: 'busy' }, exec('echo busy')]]);
  await model.script([[{ text: 'Heard while running.' }]], { trigger: 'Quick result.' });
  const slow = await model.script([[{ gate: 'work' }, { text: 'Slow result.' }]]);
  const yielding = await model.script([
    [spawn(slow.prompt(), { label: 'Slow' })],
    [{ tools: [{ name: 'sessions_yield' }] }],
  ]);
  await model.script([[{ text: 'Heard after yielding.' }]], { trigger: 'Slow result.' });
  await chat.open();
  await chat.send(busy.prompt());
  const sessionKey = await sessionKeyOf(chat, owui);
  await busy.reached('busy');
  await quick.release('work');
  await untilCompleted(gateway, sessionKey, 'subagent');
  await busy.release('busy');
  await chat.waitUntilDone();
  await chat.ask(yielding.prompt());
  await slow.release('work');

  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    [spawned('Quick'), expect.stringMatching(/^exec/), 'Heard while running.'],
    anyUserMessage,
    [spawned('Slow'), expect.stringMatching(/^sessions_yield → /)],
    ['Heard after yielding.'],
  ]);
});

test("a background command's result is a reply; a plain heartbeat and a silent run are not", async ({
  chat,
  model,
  owui,
  gateway,
  stack,
}) => {
  const command = latch(stack);
  const job = await model.script([
    [exec(`${command.wait}; echo job-output`, { background: true })],
    [{ text: 'Started.' }],
  ]);
  const silent = await model.script([[{ text: 'NO_REPLY' }]]);
  await chat.open();
  await chat.ask(job.prompt());
  const sessionKey = await sessionKeyOf(chat, owui);

  await model.script([[{ text: 'HEARTBEAT_OK' }]], { trigger: /heartbeat/i });
  const result = await model.script([[{ text: 'The job finished.' }]], { trigger: /Exec completed.*job-output/is });
  command.open();
  await untilCompleted(gateway, sessionKey, 'exec');
  // Once the Gateway has had a heartbeat, it keeps a command's result for the next one, up to half an hour later.
  await gateway.request('wake', { mode: 'now', text: 'Look at the job', sessionKey });
  await expect(chat.lastReplyBody).toHaveText('The job finished.');
  expect(await result.requests()).toHaveLength(1);
  await untilIdle(gateway, sessionKey);

  const beat = await model.script([[exec('echo beat')], [{ gate: 'end' }, { text: 'HEARTBEAT_OK' }]], {
    trigger: /heartbeat/i,
  });
  await gateway.request('wake', { mode: 'now', text: 'wake-mark', sessionKey });
  await beat.reached('end');
  await beat.release('end');
  await untilIdle(gateway, sessionKey);
  await (await addAutomation(gateway, sessionKey, silent.prompt())).runToEnd();
  const last = await model.script([[{ text: 'Nothing else.' }]]);
  await chat.ask(last.prompt());

  const started = [expect.stringMatching(/^exec → Command still running/), 'Started.'];
  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    started,
    ['The job finished.'],
    anyUserMessage,
    ['Nothing else.'],
  ]);
});
