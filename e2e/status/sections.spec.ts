import { latch } from '../extras/support.ts';
import { reportRateLimits } from '../stack/rate-limits.ts';
import { addAutomation, exec, untilIdle } from '../support/agent-runs.ts';
import { expect, test } from '../support/index.ts';
import { sessionKeyOf } from '../support/saved.ts';
import { clawOf, expectAccessible } from './claw-page.ts';

test('Context follows the run, /status opens the dialog, and /compact compacts', async ({
  chat,
  model,
  page,
  owui,
  gateway,
}) => {
  const claw = clawOf(chat);
  const context = claw.section('Context');
  const answer = (input: number) => [{ text: 'Noted. '.repeat(300) }, { usage: { input, output: 1000 } }];
  const first = await model.script([answer(20_000)]);
  const second = await model.script([[{ gate: 'hold' }, ...answer(40_000)]]);
  await owui.setValves({ CONTROL_UI_URL: 'https://claw.example/ui/' });
  await chat.open();
  await chat.ask(first.prompt());
  await chat.send(second.prompt());
  await second.reached('hold');

  await chat.type('/status');
  await claw.settled();
  await expect(chat.input).toHaveText('');
  await expect(context).toContainText('20,000 of 128,000 tokens');
  await expect(claw.dialog.getByRole('link', { name: 'Open in the Control UI' })).toHaveAttribute(
    'href',
    `https://claw.example/ui/chat/main/${(await chat.id()).replaceAll('-', '')}`,
  );
  await claw.dialog.getByRole('button', { name: 'Compact' }).click();
  await expect(context.getByRole('alert')).toContainText('A response is currently in progress');
  await second.release('hold');
  await expect(context).toContainText('40,000 of 128,000 tokens');
  // At the scripted prices of $3 and $15 a million.
  await expect(claw.section('Cost')).toContainText('62,000 tokensabout $0.21');
  await expect(claw.section('Cost').getByRole('img')).toHaveAccessibleName(/from 20,000 to 40,000 tokens/);
  await claw.close();
  await expect(chat.input).toBeFocused();
  await chat.waitUntilDone();
  await untilIdle(gateway, await sessionKeyOf(chat, owui));

  await model.script([[{ error: { status: 400 } }]], { trigger: /./, only: 'tasks' });
  await chat.type('/compact');
  await expect(context.getByRole('alert')).toContainText(/^Compaction failed: .*400/);
  await expect(context).toContainText('40,000 of 128,000 tokens');

  const summary = await model.script([[{ gate: 'hold' }, { text: 'We took notes.' }]], { trigger: /./, only: 'tasks' });
  await claw.dialog.getByRole('button', { name: 'Compact' }).click();
  await expect(context).toContainText('Compacting…');
  await summary.release('hold');
  await expect(context).toContainText('Compacted.');
  await expect(context).not.toContainText('40,000');
  await expect(chat.userMessages).toHaveCount(2);

  await claw.close();
  await chat.input.pressSequentially('/sta');
  await page
    .locator('#suggestions-container')
    .getByRole('button', { name: /^Status/ })
    .click();
  await expect(claw.dialog).toBeVisible();
});

test('an owner pauses, resumes and clears the goal by keyboard', async ({ chat, model, page }) => {
  const claw = clawOf(chat);
  const context = claw.section('Context');
  const args = { objective: 'Ship the autumn menu', token_budget: 500_000 };
  const script = await model.script([[{ tools: [{ name: 'create_goal', args }] }], [{ text: 'Set.' }]]);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await chat.open();
  await chat.ask(script.prompt());
  await claw.button.press('Enter');
  await claw.settled();
  await expect(context).toContainText('Ship the autumn menu');

  await press('Tab', 'Tab', 'Tab', 'Enter');
  await expect(context).toContainText('Goal, paused');
  await expect(context.getByRole('button', { name: 'Resume' })).toHaveAttribute('aria-disabled', 'false');
  await press('Tab', 'Enter');
  await expect(context.getByRole('button', { name: 'Cancel' })).toBeFocused();
  await press('Enter');
  await expect(context.getByRole('button', { name: 'Clear' })).toBeFocused();
  await press('Enter', 'Tab', 'Enter');
  await expect(context).not.toContainText('autumn');
  await press('Escape');
  await expect(claw.button).toBeFocused();
});

test('Background shows commands and automations live, and acts on them', async ({
  chat,
  model,
  page,
  owui,
  gateway,
  stack,
}) => {
  const claw = clawOf(chat);
  const row = (name: string) => claw.row('Background', name);
  const press = (name: string, label: string) =>
    row(name)
      .getByRole('button', { name: new RegExp(`^${label}`) })
      .click();
  const gate = latch(stack);
  const failing = `cd . && sh -c '${gate.wait}; echo islands: no such region; exit 2'`;
  const script = await model.script([
    [exec(failing, { background: true, title: 'Check the regions' })],
    [exec('cd . && sleep 600', { background: true })],
    [{ text: 'Started.' }],
  ]);
  const refused = await model.script([[{ gate: 'hold' }, { error: { status: 400 } }]]);
  await chat.open();
  await chat.ask(script.prompt());
  await expect(claw.button).toHaveAttribute('title', /2 running/);
  await claw.open();
  await expect(claw.fold('Background')).toHaveText('Background (2)');
  await expect(row('Check the regions')).toContainText(/Running \d+ssh -cStop$/);
  await press('Check the regions', 'Check');
  await expect(row('Check the regions').locator('pre')).toHaveText(failing);

  await press('sleep 600', 'Stop');
  await press('sleep 600', 'Stop');
  await expect(row('sleep 600')).toContainText('Stopped');

  const automation = await addAutomation(gateway, await sessionKeyOf(chat, owui), refused.prompt());
  await expect(row('Reminder')).toContainText('Next');
  await press('Reminder', 'Run');
  await press('Reminder', 'Run');
  await expect(row('Reminder')).toContainText('Running');
  await press('Reminder', 'Run');
  await press('Reminder', 'Run');
  await expect(row('Reminder').getByRole('alert')).toContainText('already-running');
  await refused.release('hold');
  await expect(row('Reminder')).toContainText('Failed: ');
  await press('Reminder', 'Pause');
  await expect(row('Reminder')).toContainText('Paused');
  await press('Reminder', 'Remove');
  await expectAccessible(page);
  await press('Reminder', 'Remove');
  await expect(row('Reminder')).toHaveCount(0);
  await expect(gateway.request('cron.get', { id: automation.id })).rejects.toThrow();

  gate.open();
  await expect(row('Check the regions')).toContainText(/Failed.*exit 2/);
  await expect(claw.button).not.toHaveAttribute('title', /running/);
});

test('Rate limits shows windows, a plan without any, and the Claude CLI plugin', async ({ chat, stack }) => {
  const claw = clawOf(chat);
  const limits = claw.section('Rate limits');
  const reopen = async () => {
    await claw.close();
    await claw.open();
  };
  await chat.open();
  await chat.ask('Hello');
  await claw.open();
  await expect(limits).toContainText('reports no rate limits');

  const windows = [59, 60, 85].map((usedPercent) => ({ label: `W${usedPercent}`, usedPercent, resetAt: Date.now() }));
  await using _plugin = await reportRateLimits(stack.gateway, { report: { plan: 'Pro', windows } });
  await reopen();
  await expect(limits).toContainText(/Scripted · Pro.*W59 resets .*59% used/);
  const colours = await limits
    .getByRole('meter')
    .locator('div')
    .evaluateAll((bars) => bars.map((bar) => getComputedStyle(bar).backgroundColor));
  expect(colours).toEqual(['rgb(0, 166, 111)', 'rgb(233, 145, 0)', 'rgb(239, 62, 69)']);

  const billing = [{ type: 'balance', label: 'Prepaid', amount: 12.5, unit: 'USD' }];
  const report = { plan: 'Super', summary: 'Included usage omitted', billing };
  await reportRateLimits(stack.gateway, { report, cliReport: { windows: [{ label: 'Week', usedPercent: 12 }] } });
  await reopen();
  await expect(limits).toHaveText('Rate limitsScripted · Super · Included usage omittedPrepaid$12.50');
  await stack.relays.gateway.cut();
  await expect(limits).toContainText('Week 12%');
});

test('a lost link is said to be stale, and settles by itself', async ({ chat, model, stack, gateway, owui }) => {
  const claw = clawOf(chat);
  const stale = claw.dialog.getByText('may be out of date');
  await chat.open();
  await chat.ask('Hello');
  const sessionKey = await sessionKeyOf(chat, owui);
  // What is shown while the link is lost has to have been read before.
  await expect(claw.button).toHaveAttribute('title', /full$/);

  await stack.relays.gateway.block();
  await claw.open();
  await expect(stale).toBeVisible();
  await expect(claw.dialog).toContainText('Gateway not connected');
  await expect(claw.section('Context')).toContainText(/of 128,000 tokens.*not answering/s);
  await claw.fold('In-process agents').click();
  await expect(claw.section('In-process agents')).toContainText('no Claude Code Agent calls');
  const automation = await addAutomation(gateway, sessionKey, (await model.script([])).prompt());
  await stack.relays.gateway.unblock();
  await expect(claw.fold('Background')).toHaveText('Background (1)');
  await expect(claw.dialog.getByRole('alert')).toHaveCount(0);
  await expect(stale).toBeHidden();

  await stack.relays.server.block();
  await expect(stale).toBeVisible();
  await gateway.request('cron.remove', { id: automation.id });
  await stack.relays.server.unblock();
  await expect(claw.fold('Background')).toHaveText('Background (0)');
  await expect(stale).toBeHidden();
});

test('a socket that died in a sleep is replaced on waking, and numbers follow the locale', async ({
  browser,
  chat,
  owui,
  model,
}) => {
  const script = await model.script([[{ text: 'Hi.' }, { usage: { input: 12_800 } }]]);
  await chat.open();
  await chat.ask('Hello');
  await using context = await browser.newContext({
    locale: 'de-DE',
    storageState: await chat.page.context().storageState(),
  });
  const page = await context.newPage();
  const sockets: { dead: boolean }[] = [];
  await page.routeWebSocket('**/ws/claw', (socket) => {
    const state = { dead: false };
    sockets.push(state);
    socket.connectToServer().onMessage((message) => state.dead || socket.send(message));
  });
  await page.clock.install();
  await page.goto(`${owui.url}/c/${await chat.id()}`);
  const claw = clawOf({ page });
  await claw.open();

  const before = sockets.length;
  for (const socket of sockets) socket.dead = true;
  await chat.ask(script.prompt());
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await page.clock.fastForward(5000);
  await expect(claw.section('Context')).toContainText('12.800 of 128.000 tokens10 %');
  expect(sockets).toHaveLength(before + 1);
});
