import { latch } from '../extras/support.ts';
import { announcement, exec, spawn } from '../support/agent-runs.ts';
import { expect, test } from '../support/index.ts';
import { clawOf, expectAccessible, PHONE } from './claw-page.ts';

test.beforeEach(({ model }) => model.script([[{ text: 'Noted.' }]], { trigger: announcement }));

test('a sub-agent appears, streams in its drawer, takes a message and ends, all live', async ({
  chat,
  model,
  page,
  stack,
}) => {
  const claw = clawOf(chat);
  const drawer = claw.drawer('Researcher');
  const steps = drawer.getByRole('region', { name: 'Steps' }).locator('> ol > li');
  const command = latch(stack);
  const unsafe =
    '**Seven.** <b>raw</b> ![chart](https://images.example/c.png) [run](javascript:alert(1))\n\nשלום עולם!';
  const child = await model.script([
    [{ text: 'Looking.' }, exec('echo nothing here; exit 3')],
    [{ text: 'Trying' }, { gate: 'half' }, { text: ' again' }, { gate: 'rest' }, { text: '.' }, exec(command.wait)],
    [{ text: 'Six.' }],
  ]);
  const followUp = await model.script([[{ text: unsafe }]]);
  const parent = await model.script([
    [{ gate: 'before' }, spawn(child.prompt('Find the number.'), { label: 'Researcher' })],
    [{ text: 'On it.' }],
  ]);
  const outside: string[] = [];
  page.on('request', (request) => request.url().includes('images.example') && outside.push(request.url()));
  await chat.open();
  await chat.send(parent.prompt());
  await chat.id();
  await parent.reached('before');
  await claw.open();
  await expect(claw.fold('Subagents')).toHaveText('Subagents (0)');

  await parent.release('before');
  const row = claw.row('Subagents', 'Researcher');
  await expect(row).toContainText(/Running.*Looking\./);
  await expect(claw.button).toHaveAttribute('title', /1 running/);
  await child.reached('half');
  await row.getByRole('button').click();
  await expect(drawer).toContainText(`scripted/vision · from this chat${child.prompt('Find the number.')}`);
  await expect(steps).toHaveText(['Looking.', 'exec ❌', 'Trying']);
  await child.release('half');
  await expect(steps.last()).toHaveText('Trying again');
  await child.release('rest');
  await expect(drawer).toContainText('Working… (step 2)');
  await drawer.getByRole('button', { name: 'exec ❌' }).click();
  await expect(steps.nth(1)).toContainText(/Input.*exit 3.*Output.*nothing here/s);

  await drawer.getByRole('textbox').fill(followUp.prompt('Check again.'));
  await page.keyboard.press('Enter');
  await expect(drawer.getByRole('textbox')).toHaveValue('');
  command.open();
  const all = [
    'Looking.',
    /exec ❌/,
    'Trying again.',
    'exec',
    'Six.',
    /^Check again/,
    /^Seven\. <b>raw<\/b> chart run/,
  ];
  await expect(steps).toContainText(all);
  await expect(steps).toHaveCount(all.length);
  await expect(drawer).toContainText('Done');
  await expect(steps.last().getByRole('link')).toHaveText(['chart']);
  await expect(steps.last().getByText('שלום')).toHaveCSS('direction', 'rtl');
  await expectAccessible(page);

  await page.keyboard.press('Escape');
  await expect(row.getByRole('button')).toBeFocused();
  await expect(row).toContainText(/Done.*Seven/);
  await expect(claw.section('Cost').getByRole('row')).toHaveText([/^This chat.*\$.*%$/, /^Researcher.*\$.*%$/]);
  await expectAccessible(page);

  await chat.reload();
  await expect(claw.button).toHaveAttribute('title', /full$/);
  await chat.toolCards.filter({ hasText: 'Researcher' }).getByRole('button').click();
  await expect(steps).toContainText(all);
  expect(outside).toEqual([]);
});

test('on a dark phone, nested drawers fill the screen and Back closes them; Stop ends one', async ({
  chat,
  model,
  page,
}) => {
  const claw = clawOf(chat);
  const [lead, helper] = [claw.drawer('Lead'), claw.drawer('Helper')];
  const grandchild = await model.script([[{ text: 'Counting' }, { gate: 'never' }]]);
  const child = await model.script([[spawn(grandchild.prompt(), { label: 'Helper' })], [{ text: 'Delegated.' }]]);
  const task = `${child.prompt('Lead the count.')}\n${'Mind the details.\n'.repeat(60)}`;
  const parent = await model.script([[spawn(task, { label: 'Lead' })], [{ text: 'On it.' }]]);
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ colorScheme: 'dark', reducedMotion: 'reduce' });
  await chat.open();
  await chat.ask(parent.prompt());
  const address = page.url();

  await chat.toolCards.first().getByRole('button').click();
  await expect(lead).toContainText('Delegated.');
  expect(await lead.boundingBox()).toEqual({ x: 0, y: 0, ...PHONE });
  await lead.getByRole('button', { name: 'Show all' }).click();
  expect((await lead.getByText('Lead the count.').boundingBox())?.height).toBe(PHONE.height * 0.4);
  await expectAccessible(page);
  await lead.getByRole('button', { name: 'Show less' }).click();

  await lead.getByRole('button', { name: '🤖 Helper' }).click();
  await expect(helper).toContainText('Counting');
  expect(await helper.evaluate((dialog) => dialog.getAnimations({ subtree: true }).length)).toBe(0);
  await helper.getByRole('button', { name: 'Stop' }).click();
  await helper.getByRole('button', { name: 'Stop' }).click();
  await expect(helper).toContainText('Stopped');
  await expect.poll(async () => (await grandchild.requests())[0]?.aborted).toBe(true);
  await helper.getByRole('button', { name: 'Lead' }).click();
  await expect(helper).toBeHidden();
  await expect(lead.getByRole('list', { name: 'Its sub-agents' })).toContainText('HelperStopped');
  await page.goBack();
  await expect(lead).toBeHidden();

  await claw.open();
  await expect(claw.fold('Subagents')).toHaveText('Subagents (2)');
  await expect(claw.dialog.getByText('Gateway connected')).toBeInViewport();
  await expectAccessible(page);
  await page.goBack();
  await expect(claw.dialog).toBeHidden();
  expect(page.url()).toBe(address);
  await expect(chat.userMessages).toHaveCount(1);
});

test('a failed sub-agent that lost its session stays listed with its cause, across a restart', async ({
  chat,
  model,
  stack,
  gateway,
}) => {
  const claw = clawOf(chat);
  const child = await model.script([[{ gate: 'work' }, { error: { status: 400 } }]]);
  const task = `Count the cups. ${child.marker}`;
  const parent = await model.script([[spawn(task, { cleanup: 'delete' })], [{ text: 'On it.' }]]);
  await chat.open();
  await chat.ask(parent.prompt());
  await child.release('work');
  await expect(chat.replies).toHaveCount(2);
  const spawned = /agent:main:subagent:[\w-]+/.exec((await parent.requests())[1]?.text ?? '')?.[0];
  await expect.poll(() => gateway.request('sessions.describe', { key: spawned })).toEqual({ session: null });
  await stack.stop('server');
  await stack.start('server');

  await expect(claw.button).toHaveAttribute('title', /full$/);
  await claw.open();
  await expect(claw.dialog).toContainText('Gateway connected');
  await expect(claw.fold('Subagents')).toHaveAttribute('aria-expanded', 'false');
  await claw.fold('Subagents').click();
  const row = claw.row('Subagents', 'Count the cups.');
  await expect(row).toContainText(/Failed \d+s.*HTTP 400.* \(LLM request failed: provider rejected/);
  await row.getByRole('button').click();
  await expect(claw.drawer('Count the cups.')).toContainText(task);
  await expect(claw.drawer('Count the cups.')).toContainText('Its run was removed with its session.');
});

test('a long run shows its newest steps, follows the end, and leaves a reader where they are', async ({
  chat,
  model,
}) => {
  const claw = clawOf(chat);
  const drawer = claw.drawer('Reader');
  const run = drawer.getByRole('region', { name: 'Steps' });
  const reads = Array.from({ length: 45 }, (_, page) => ({ name: 'read', args: { path: `page-${page}.txt` } }));
  const child = await model.script([
    [{ text: 'The first words.' }, { tools: reads }],
    [{ text: 'Nearly' }, { gate: 'first' }, { text: ' there.\n\nMore.\n\n' }, { gate: 'second' }, { text: 'The end.' }],
  ]);
  const parent = await model.script([[spawn(child.prompt(), { label: 'Reader' })], [{ text: 'On it.' }]]);
  await chat.open();
  await chat.ask(parent.prompt());
  await child.reached('first');
  await chat.toolCards.first().getByRole('button').click();
  await expect(run).toContainText(/\d+ earlier messages and results are left out/);
  await child.release('first');
  await expect(run.getByText('More.')).toBeInViewport();
  await expect(run).not.toContainText('The first words.');

  await run.getByRole('button', { name: 'Show earlier steps' }).click();
  await expect(run.getByRole('button', { name: 'read' })).toHaveCount(45);
  await run.getByText('The first words.').scrollIntoViewIfNeeded();
  await child.release('second');
  await expect(drawer).toContainText('Done');
  await expect(run.getByRole('listitem').last()).toHaveText(/^Nearly there\.\s*More\.\s*The end\.\s*$/);
  await expect(run.getByText('The first words.')).toBeInViewport();
});

// OpenClaw's own runtime has no Agent tool, so a failed call is the one kind that it can show.
test('an in-process agent opens with its task and its result', async ({ chat, model, page }) => {
  const claw = clawOf(chat);
  const args = { description: 'Survey', prompt: 'List the files.' };
  const script = await model.script([[{ tools: [{ name: 'Agent', args }] }], [{ text: 'No luck.' }]]);
  await chat.open();
  await chat.ask(script.prompt());
  await claw.open();
  await claw.fold('In-process agents').click();
  await claw.row('In-process agents', 'Survey').getByRole('button').click();
  await expect(claw.drawer('Survey')).toContainText('Failed');
  await expect(claw.drawer('Survey').getByRole('listitem')).toHaveText([args.prompt, /Agent/]);
  await expectAccessible(page);
});
