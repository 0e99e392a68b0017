import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Step } from '../stack/model/script.ts';
import { clawOf, expectAccessible } from '../status/claw-page.ts';
import { addAutomation } from '../support/agent-runs.ts';
import { defaultAnswer, expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, sessionKeyOf } from '../support/saved.ts';
import { askUser, choice, colour, colourInReply, promptsOf, recordCards, SOON_MS } from './cards.ts';

const askCard = expect.stringMatching(/^ask_user → /);
const MARKUP = '<img src=x> **b** [a](https://example.com) $x$ \\(y\\) {{user}}';

/** The logs and databases that hold the text. `grep` goes on past what a service deletes meanwhile. */
function filesWith(text: string, folder: string): string[] {
  const names = ['*.log', '*.json', '*.jsonl', '*.db', '*.sqlite', '*-wal'].map((name) => `--include=${name}`);
  const { stdout } = spawnSync('grep', ['-rlF', ...names, text, folder], { encoding: 'utf8' });
  return stdout.split('\n').filter(Boolean);
}

test('several questions show in every tab, outlast a reload and our restart, and the same reply goes on', async ({
  chat,
  model,
  owui,
  stack,
}) => {
  const script = await model.script([
    [
      askUser(
        choice('colour', MARKUP, ['Red', '<b>Blue</b>']),
        choice('extras', 'Which extras?', ['Lid', 'Straw', 'Ice'], { multiSelect: true }),
        choice('name', 'Whose is it?', ['Mine', 'Yours']),
      ),
    ],
    [{ text: 'Ordered.' }],
  ]);
  await chat.open();
  await chat.send(script.prompt());
  const { question, press } = promptsOf(chat);
  await expect(question).toContainText(MARKUP);

  await expect(clawOf(chat).button).toHaveAttribute('title', /Waiting for you here/);
  await expectAccessible(chat.page);

  await stack.stop('server', 'SIGKILL');
  await stack.start('server');
  const tab = await chat.secondTab();
  await expect(promptsOf(tab).question).toBeVisible();
  await question.getByRole('radio', { name: '<b>Blue</b>' }).check();
  await question.getByRole('checkbox', { name: 'Lid' }).check();
  await question.getByRole('checkbox', { name: 'Ice' }).check();
  await expect(question.getByRole('button', { name: 'Answer' })).toBeDisabled();
  await question.getByRole('textbox').last().fill('For the office');
  await expect(question).not.toContainText('not connected');
  await press('Answer');

  for (const open of [chat, tab]) await expect(promptsOf(open).question).toBeHidden();
  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    [expect.stringContaining('Which extras?'), askCard, expect.stringContaining('For the office'), 'Ordered.'],
  ]);

  await tab.waitUntilDone();
  await expect(tab.lastReplyBody).toContainText('Answer: colour: <b>Blue</b>; extras: Lid, Ice; name: For the office');
  expect((await tab.lastReplyBody.innerText()).replaceAll('\u2060', '').replace(/\s+/g, ' ')).toContain(MARKUP);
  expect(await script.requests()).toHaveLength(2);
});

for (const withScript of [true, false]) {
  test(`a typed message answers, ${withScript ? 'with' : 'without'} the page script`, async ({ chat, model, owui }) => {
    const script = await model.script([[askUser(colour)], [{ text: 'Painted.' }]]);
    const next = await model.script([[{ text: 'Welcome.' }]]);
    // A busy machine can take longer than the default grace from Send now's stop request to its message.
    await owui.setValves(withScript ? { AUTO_SEND_WHILE_RUNNING: false } : { INTERRUPT_GRACE_SECONDS: 60 });
    if (!withScript) await chat.blockScript();
    await chat.open();
    await chat.send(script.prompt());
    await expect(chat.lastReplyBody).toContainText('Which colour?');
    await expect(chat.lastReply).toContainText('Waiting for your answer');
    if (withScript) await expect(promptsOf(chat).question).toBeVisible();

    await chat.type('2');
    if (!withScript) await chat.page.getByRole('button', { name: 'Send now' }).click();

    const answered = [
      anyUserMessage,
      [colourInReply, askCard, '*Answer: colour: Blue*', 'Painted.'],
      ['user: 2'],
      ['*Sent as your answer. The reply above goes on.*'],
    ];
    await expectSaved(owui, await chat.id(), answered);
    await chat.waitUntilDone();
    await chat.ask(next.prompt());
    await expectSaved(owui, await chat.id(), [...answered, anyUserMessage, ['Welcome.']]);
    const [request] = await next.requests();
    expect(request?.text).toContain('Painted.');
    expect(request?.text).not.toContain('which you have not seen');
  });
}

test('a reply that the agent starts can ask, and a card closes when answered elsewhere, expired or stopped', async ({
  chat,
  model,
  owui,
  gateway,
}) => {
  const script = await model.script([[askUser(colour)], [{ text: 'Painted.' }]]);
  const { question, press } = promptsOf(chat);
  await chat.open();
  await chat.ask('Hello');
  const sessionKey = await sessionKeyOf(chat, owui);

  await (await addAutomation(gateway, sessionKey, script.prompt())).start();
  await expect(question).toBeVisible();
  const { questions } = await gateway.request<{ questions: { id: string; sessionKey: string }[] }>('question.list');
  const { id } = questions.find((asked) => asked.sessionKey === sessionKey) ?? {};
  await gateway.request('question.resolve', { id, answers: { answers: { colour: ['Red'] } } });
  await expect(question).toBeHidden();
  await expect(chat.lastReplyBody).toContainText('Painted.');
  await chat.waitUntilDone();

  await chat.send(script.prompt());
  await press('Skip');
  await chat.waitUntilDone();
  await chat.send(script.prompt());
  await expect(question).toBeVisible();
  await chat.stop();
  await expect(question).toBeHidden();
  const saved = [
    ...[anyUserMessage, [defaultAnswer], [colourInReply, askCard, '*Answer: colour: Red*', 'Painted.']],
    ...[anyUserMessage, [colourInReply, askCard, '*Not answered.*', 'Painted.']],
    ...[anyUserMessage, [colourInReply, expect.stringMatching(/^ask_user/), '*Not answered.*']],
  ];
  await expectSaved(owui, await chat.id(), saved);

  const short = { questionId: 'soon', header: 'Soon', question: 'Quickly?', options: [] };
  const everShown = await recordCards(chat);
  await gateway.request('question.request', { sessionKey, questions: [short], timeoutMs: SOON_MS });
  await poll(everShown).toMatch(/Question from the agent.*Quickly\?/);
  await expect(question).toBeHidden();
  await expectSaved(owui, await chat.id(), saved);
});

test('a marker in the text is a card, and its answer continues the same message', async ({
  chat,
  model,
  owui,
  gateway,
  stack,
}) => {
  const asking = 'Nearly there.\nOpenClaw needs input: Region\nWhere to?\n1. Frankfurt - close\n2. Virginia';
  const script = await model.script([[{ tokens: asking.match(/.{1,5}/gs) ?? [] }]]);
  const named = await model.script([[{ text: 'Codex needs input: What is it called?' }]], { trigger: /Virginia$/m });
  await model.script([[{ text: 'Deployed.' }]], { trigger: 'Bluebird' });
  const reminder = await model.script([[{ text: 'OpenClaw needs input: Shall I post the report?' }]]);
  await model.script([[{ text: 'Posted.' }]], { trigger: /\u2060yes$/m });
  const { question, press } = promptsOf(chat);
  await chat.open();
  await chat.ask(script.prompt());
  await expect(question).toContainText('Where to?');
  await stack.stop('server');
  await stack.start('server');
  await chat.reload();

  await question.getByRole('radio', { name: 'Virginia' }).check();
  await press('Answer');
  await question.getByRole('textbox', { name: 'Your answer' }).fill('Bluebird');
  await question.getByRole('textbox', { name: 'Your answer' }).press('Enter');
  await expect(chat.lastReplyBody).toContainText(/Nearly there.*Where to.*Virginia.*called.*Bluebird.*Deployed/s);
  await chat.waitUntilDone();
  expect(await named.requests()).toHaveLength(1);

  const automation = await addAutomation(gateway, await sessionKeyOf(chat, owui), reminder.prompt());
  await automation.runToEnd();
  await question.getByRole('radio', { name: 'Yes' }).check();
  await press('Answer');
  await expect(chat.lastReplyBody).toContainText('Posted.');
  await chat.waitUntilDone();
  await automation.runToEnd();
  await expect(question).toBeVisible();
  await expect(chat.replies).toHaveCount(3);
  await chat.waitUntilDone();
  await chat.ask('Not today');
  await expect(question).toBeHidden();

  const region = 'Nearly there.\n\n**Region**\n\nWhere to?\n\n1. Frankfurt – close\n2. Virginia';
  const post = 'Shall I post the report?\n\n1. Yes\n2. No';
  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    [region, '*Answer: Virginia*', 'What is it called?', '*Answer: Bluebird*', 'Deployed.'],
    [post, '*Answer: yes*', 'Posted.'],
    [post],
    ['user: Not today'],
    [expect.any(String)],
  ]);
  const [last] = await model.requests({ containing: 'Not today' });
  expect(last?.text).toMatch(/Deployed.*Posted/s);
  expect(last?.text).not.toContain('which you have not seen');
});

test('the option "Stop" of a marker is an answer, although the Gateway takes that word for an order', async ({
  chat,
  model,
}) => {
  const script = await model.script([[{ text: 'OpenClaw needs input: What now?\n1. Go on\n2. Stop' }]]);
  await model.script([[{ text: 'Left as it is.' }]], { trigger: /Stop$/m });
  const { question, press } = promptsOf(chat);
  await chat.open();
  await chat.ask(script.prompt());
  await question.getByRole('radio', { name: 'Stop' }).check();
  await press('Answer');
  await expect(chat.lastReplyBody).toContainText(/Answer: Stop.*Left as it is/s);
});

test('a secret reaches the secret store and nothing else', async ({ chat, model, owui, stack, gateway }) => {
  const script = await model.script([[{ text: 'OpenClaw needs input: Enter your API key for the weather.' }]]);
  const [name, value, slip] = [`KEY_${script.marker.toUpperCase()}`, crypto.randomUUID(), crypto.randomUUID()];
  const args = { action: 'request', name, reason: 'For the forecast', allowedHosts: ['weather.example.com'] };
  const calls: Step[][] = [[{ tools: [{ name: 'secrets', args }] }], [{ text: 'Thank you.' }]];
  await model.script(calls, { trigger: 'I will not type a secret' });
  const again = await model.script(calls);
  const { question, secret, press } = promptsOf(chat);
  await chat.open();
  await chat.ask(script.prompt());
  await expect(question).toContainText('seems to ask for a secret');
  await expect(question.locator('input')).toHaveCount(0);

  await press('Use the secret store');
  await expect(secret).toContainText('weather.example.com');
  await expectAccessible(chat.page);
  await secret.locator('input[type="password"]').fill(value);
  await press('Store secret');
  await expect(chat.lastReplyBody).toContainText(/The secret was stored.*Thank you/s);
  await chat.waitUntilDone();
  expect(JSON.stringify(await gateway.request('secrets.store.list'))).toContain(name);

  await chat.send(again.prompt());
  await expect(secret).toContainText('This replaces');
  await chat.send(slip);
  await expect(chat.lastReplyBody).toContainText('was not passed on');
  await expect(secret).toBeHidden();
  await chat.waitUntilDone();
  await chat.ask('Go on');

  // The Gateway's own database is its secret store. Its transcripts are in another.
  const store = join(stack.gateway.stateDir, 'state');
  expect(filesWith(value, stack.dir).filter((path) => !path.startsWith(store))).toEqual([]);
  expect(filesWith(name, stack.server.stateDir)).not.toEqual([]);
  for (const { stateDir } of [stack.gateway, stack.server]) expect(filesWith(slip, stateDir)).toEqual([]);
  expect(JSON.stringify(await owui.chat(await chat.id()))).not.toContain(value);
  for (const containing of [value, slip]) expect(await model.requests({ containing })).toEqual([]);
});
