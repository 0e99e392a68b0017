import { reportRateLimits } from '../stack/rate-limits.ts';
import { cardsOf, unfold } from '../support/cards.ts';
import { expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, liveAndReloaded } from '../support/saved.ts';
import { exec, latch, statusRow, trimmedReply } from './support.ts';

test("reasoning streams into Open WebUI's own block, and is kept", async ({ chat, model, owui }) => {
  const script = await model.script([
    [
      { reasoning: ['Seven ', 'sixes.'], everyMs: 150 },
      { gate: 'half' },
      { reasoning: ' So 42.' },
      { text: 'It is 42.' },
    ],
  ]);
  await chat.open({ model: 'openclaw.scripted/reasoner' });
  await chat.send(script.prompt());

  await chat.lastReplyBody.getByText('Thinking...').click();
  await expect(chat.lastReplyBody).toContainText('Seven sixes.');
  await script.release('half');
  await chat.waitUntilDone();

  await expectSaved(owui, await chat.id(), [anyUserMessage, ['It is 42.']]);
  await chat.reload();
  await chat.lastReplyBody.getByText(/^\s*Thought/).click();
  await expect(chat.lastReplyBody).toHaveText(/^\s*Thought[^.]*Seven sixes\. So 42\.\s*It is 42\.\s*$/);
});

test('the plan is the native checklist, and a running command shows its output so far', async ({
  chat,
  model,
  owui,
  stack,
}) => {
  const build = latch(stack);
  const plan = [
    { step: 'Read the recipe', status: 'completed' },
    { step: 'Bake the cake', status: 'in_progress' },
  ];
  const script = await model.script([
    [{ tools: [{ name: 'progress_card', args: { plan } }] }],
    [{ text: 'Baking.' }, { tools: [exec(`echo $((6 * 30)) degrees; ${build.wait}; echo baked`)] }],
    [{ text: 'Done.' }],
  ]);
  const checklist = chat.page.getByText(/1\s+out of\s+2\s+tasks completed/);
  await chat.open();
  await chat.send(script.prompt());

  await liveAndReloaded(chat, async () => {
    await expect(checklist).toBeVisible();
    await expect(chat.page.getByText('2. Bake the cake')).toBeVisible();
    await poll(() => cardsOf(chat)).toEqual(['progress_card: green', 'exec: spinning']);
    await unfold(chat, chat.toolCards.last());
    await expect(chat.toolCards.last()).toContainText(/output so far.*180 degrees/s);
  });
  build.open();
  await chat.waitUntilDone();

  await expect(checklist).toBeHidden();
  await expect(chat.toolCards.last()).toContainText(/180 degrees\s+baked/);
  expect(JSON.stringify((await trimmedReply(chat, owui)).output)).not.toContain('output so far');
});

test('a provider retry shows in the status row, and its text shows once', async ({ chat, model, owui }) => {
  const script = await model.script(
    [
      [{ text: 'The first half' }, { gate: 'cut' }, { broken: true }],
      [{ gate: 'again' }, { tokens: ['The first half', ' and the second.'], everyMs: 150 }],
    ],
    { sequential: true },
  );
  await chat.open();
  await chat.send(script.prompt());
  await expect(chat.lastReplyBody).toContainText('The first half');
  await script.release('cut');

  await expect(statusRow(chat)).toContainText('Retrying');
  await script.release('again');
  await chat.waitUntilDone();

  await expectSaved(owui, await chat.id(), [anyUserMessage, ['The first half and the second.']]);
  await trimmedReply(chat, owui);
  await liveAndReloaded(chat, async () => {
    await expect(chat.lastReplyBody).toHaveText('The first half and the second.');
    await expect(statusRow(chat)).toContainText('🧠');
  });
});

test("a first reply's status rows have its own context, the rate limits and the goal", async ({
  chat,
  model,
  owui,
  stack,
  gateway,
}) => {
  const windows = [{ label: '5h', usedPercent: 38, resetAt: Date.now() + 8_030_000 }];
  await using _plugin = await reportRateLimits(stack.gateway, { report: { windows } });
  // A reply's rows wait only two seconds for the limits, and the plugin's first answer is its slowest.
  await poll(async () => JSON.stringify(await gateway.request('usage.status'))).toContain('"5h"');
  const script = await model.script([
    [{ tools: [{ name: 'create_goal', args: { objective: 'Ship it', token_budget: 500_000 } }] }],
    [{ usage: { input: 34_000 } }, { text: 'On it.' }],
  ]);
  await chat.open();
  await chat.ask(script.prompt());

  const context = '🧠 34k/128k (26.6%) · ⏱ 5h 62% left';
  const { rows } = await trimmedReply(chat, owui);
  expect(rows).toEqual([
    expect.stringMatching(/^🎯 Pursuing goal \(\w+\/500k\)$/),
    expect.stringMatching(/^⏱ 5h 62% left \(resets in 2h1\dm\)$/),
    context,
  ]);
  await liveAndReloaded(chat, async () => {
    await expect(statusRow(chat)).toHaveText(context);
    await statusRow(chat).click();
    await expect(chat.lastReply).toContainText('🎯 Pursuing goal');
  });
});
