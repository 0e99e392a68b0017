import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Driver } from '../branches/driver.ts';
import { startDraining } from '../faults/draining.ts';
import type { Step } from '../stack/model/script.ts';
import { addAutomation, untilIdle } from '../support/agent-runs.ts';
import { cardsOf } from '../support/cards.ts';
import { defaultAnswer, expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, liveAndReloaded, sessionKeyOf } from '../support/saved.ts';
import { bash, claudeModel, useClaudeCli } from './claude-cli.ts';

useClaudeCli();

const longReply: Step[][] = [
  [{ text: 'Looking.' }, bash('echo one')],
  [{ text: 'First half' }, { gate: 'half' }, { text: ', second half.' }, bash('echo two')],
  [{ text: 'The end' }, { gate: 'end' }, { text: ' is here.' }],
];
const wholeReply = ['Looking.', 'Bash → one', 'First half, second half.', 'Bash → two', 'The end is here.'];

test('text shows once around cards with bare names; sentinels and MEDIA: lines never show', async ({
  chat,
  model,
  owui,
  stack,
}) => {
  const tools = [{ name: 'Bash', args: { command: 'echo bad; exit 2' } }, { name: 'mcp__openclaw__agents_list' }];
  const script = await model.script([
    [{ reasoning: 'Hmm.' }, { text: 'Let me check.' }, bash('echo one')],
    [{ text: 'Let me check.' }, { tools }],
    [{ text: 'First half' }, { gate: 'half' }, { text: ', second half.' }],
  ]);
  const silent = await model.script([[bash('echo quiet')], [{ tokens: ['NO_', 'REPLY'], everyMs: 100 }]]);
  const file = join(stack.gateway.workspace, `${script.marker}.csv`);
  writeFileSync(file, 'a,b\n');
  const media = await model.script([[{ tokens: ['Here.\nMED', `IA:${file}`], everyMs: 100 }, { gate: 'named' }]]);
  await chat.open({ model: claudeModel });

  await chat.send(script.prompt());
  await expect(chat.lastReplyBody).toContainText('First half');
  await script.release('half');
  await chat.waitUntilDone();
  await liveAndReloaded(chat, async () => {
    await expect(chat.lastReplyBody).toHaveText(/^[^.]*(Let me check\.[^.]*){2}First half, second half\.\s*$/);
    await poll(() => cardsOf(chat)).toEqual(['Bash: green', 'Bash ❌: red', 'agents_list: green']);
  });
  await chat.ask(silent.prompt());
  await chat.send(media.prompt());
  await media.reached('named');
  await expect(chat.lastReplyBody).toHaveText('Here.');
  await media.release('named');

  const cards = [expect.stringMatching(/^Bash ❌ → .*bad$/s), expect.stringMatching(/^agents_list → .*main/s)];
  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    ['Let me check.', 'Bash → one', 'Let me check.', ...cards, 'First half, second half.'],
    anyUserMessage,
    ['Bash → quiet'],
    anyUserMessage,
    ['Here.', expect.stringMatching(/^\[script\w+\.csv\]\(\/api\/v1\/files\//)],
  ]);
  const link = await chat.lastReplyBody.getByRole('link').getAttribute('href');
  expect(await (await owui.fetch('GET', link ?? '')).text()).toBe('a,b\n');
});

test('a reply is rebuilt after a dropped socket, and after our server was down over its end', async ({
  chat,
  model,
  owui,
  stack,
  gateway,
}) => {
  await chat.open({ model: claudeModel });
  // The Gateway reads Claude Code's transcript only once a session's first run has ended.
  const saved: unknown[][] = [];
  for (const isFirst of [true, false]) {
    const script = await model.script(longReply);
    await chat.send(script.prompt());
    await expect(chat.lastReplyBody).toContainText('First half');
    await stack.relays.gateway.block();
    await script.release('half');
    await script.reached('end');
    await stack.relays.gateway.unblock();
    await expect(chat.lastReplyBody).toContainText('The end');

    if (!isFirst) await stack.stop('server', 'SIGKILL');
    await script.release('end');
    await untilIdle(gateway, await sessionKeyOf(chat, owui));
    if (!isFirst) await stack.start('server');

    saved.push(anyUserMessage, wholeReply);
    await expectSaved(owui, await chat.id(), saved);
    await chat.waitUntilDone();
  }
  await liveAndReloaded(chat, () =>
    expect(chat.lastReplyBody).toHaveText(/^\s*Looking\.[^.]*First half, second half\.[^.]*The end is here\.\s*$/),
  );
});

test('Stop keeps what streamed, and a message sent during a run gets its own reply', async ({ chat, model, owui }) => {
  const [stopped, first] = [await model.script(longReply), await model.script(longReply.slice(2))];
  const second = await model.script([[{ text: 'Second answer.' }]]);
  await chat.open({ model: claudeModel });
  await chat.send(stopped.prompt());
  await expect(chat.lastReplyBody).toContainText('First half');
  await chat.stop();
  await chat.waitUntilDone();

  await chat.send(first.prompt());
  await expect(chat.lastReplyBody).toContainText('The end');
  await chat.type(second.prompt());
  await expect(chat.lastReply).toContainText('Queued');
  await first.release('end');

  const replies = [['Looking.', 'Bash → one', 'First half'], ['The end is here.'], ['Second answer.']];
  await expectSaved(
    owui,
    await chat.id(),
    replies.flatMap((reply) => [anyUserMessage, reply]),
  );
  await liveAndReloaded(chat, () => expect(chat.replies).toHaveText([/First half/, /is here\./, /Second answer\./]));
  expect((await stopped.requests()).map(({ aborted }) => aborted)).toEqual([false, true]);
  expect((await second.requests())[0]?.text).toContain(stopped.marker);
});

test("a background Agent call, an automation's reply, and a silent answer to another session", async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const agent = await model.script([[{ gate: 'work' }, { text: 'Seven.' }]]);
  const args = { description: 'Find it', prompt: agent.prompt(), run_in_background: true };
  const script = await model.script([[{ tools: [{ name: 'Agent', args }] }], [{ text: 'On it.' }]]);
  await model.script([[{ text: 'It found 7.' }]], { trigger: '<task-notification>' });
  const reminder = await model.script([[{ text: 'Looking.' }, bash('echo tick')], [{ text: 'Stretch.' }]]);
  const silent = await model.script([[bash('echo noted')], [{ gate: 'end' }]]);
  await chat.open({ model: claudeModel });
  await chat.send(script.prompt());
  await expect(chat.lastReply).toContainText('1 agent is working in the background');
  await agent.release('work');
  await chat.waitUntilDone();
  await expect(chat.lastReplyBody).toHaveText(/^[^.]*On it\.\s*It found 7\.\s*$/);
  const sessionKey = await sessionKeyOf(chat, owui);

  const automation = await addAutomation(gateway, sessionKey, reminder.prompt());
  await automation.runToEnd();
  await gateway.request('cron.remove', { id: automation.id });
  const send = { name: 'sessions_send', args: { sessionKey, message: silent.prompt(), timeoutSeconds: 0 } };
  const { marker, prompt } = await model.script([[{ tools: [send] }]]);
  await gateway.request('chat.send', { sessionKey: `agent:main:${marker}`, message: prompt(), idempotencyKey: marker });
  await silent.reached('end');
  await silent.release('end');

  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    expect.arrayContaining([expect.stringMatching(/Async agent launched/)]),
    ['Looking.', 'Bash → tick', 'Stretch.'],
    ['Bash → noted'],
  ]);
  await liveAndReloaded(chat, () => expect(chat.replies).toHaveText([/It found 7\./, /Stretch\./, /Bash/]));

  // The automation gave Claude Code a new conversation.
  const next = await model.script([[{ text: 'I remember.' }]]);
  await chat.ask(next.prompt());
  expect((await next.requests())[0]?.text).toContain(script.marker);
});

test('the agent knows the chat after a switch to this runtime, and its true branch after an edit', async ({
  chat,
  model,
}) => {
  const driver = new Driver(chat, model);
  await chat.open();
  await driver.say('red');
  await chat.pickModel('Scripted Claude');
  expect(await driver.say('cat')).toBe('red cat');
  expect(await driver.say('tea')).toBe('red cat tea');

  expect(await driver.edit('tea', 'milk')).toBe('red cat milk');
  const [, ...afterSwitch] = await driver.requests();
  expect(afterSwitch.map(({ body }) => body.model)).toEqual(Array(3).fill('claude-sonnet-5'));
  await expect(chat.lastReplyBody).toHaveText(defaultAnswer);
});

test('a process that is killed with the Gateway is continued once, in the same message', async ({
  chat,
  model,
  owui,
  stack,
}) => {
  const script = await model.script([[{ text: 'Looking.' }, { gate: 'dying' }, bash('kill -TERM $PPID; sleep 5')]]);
  const eitherOrder = /A restart ended your last turn|interrupted by a gateway restart/;
  const continued = await model.script([[{ text: 'Continued.' }]], { trigger: eitherOrder });
  await chat.open({ model: claudeModel });
  await chat.send(script.prompt());
  await expect(chat.lastReplyBody).toContainText('Looking.');

  const { stopped } = await startDraining(stack);
  await script.release('dying');
  await stopped;
  await stack.start('gateway');

  const reply = ['Looking.', expect.stringMatching(/^Bash ❌/), 'Continued.'];
  await expectSaved(owui, await chat.id(), [anyUserMessage, reply], 60_000);
  await liveAndReloaded(chat, () => expect(chat.lastReplyBody).toHaveText(/^\s*Looking\.[^.]*Continued\.\s*$/));
  expect(await continued.requests()).toHaveLength(1);
});

test('a process that is always killed is resumed three times', async ({ chat, model, owui }) => {
  const script = await model.script([[bash('kill -KILL $PPID')]]);
  await chat.open({ model: claudeModel });
  await chat.ask(script.prompt());

  const cards = Array(4).fill(expect.stringMatching(/^Bash ❌/));
  await expectSaved(owui, await chat.id(), [anyUserMessage, [...cards, expect.stringMatching(/^error: /)]]);
  expect(await script.requests()).toHaveLength(4);
  await liveAndReloaded(chat, () => expect(chat.lastReply).toContainText('cut this reply short'));
});
