import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { clawOf, expectAccessible, PHONE } from '../status/claw-page.ts';
import { announcement, exec, spawn } from '../support/agent-runs.ts';
import { expect, poll, test } from '../support/index.ts';
import { sessionKeyOf } from '../support/saved.ts';
import { promptsOf, recordCards, SOON_MS } from './cards.ts';

test('an owner guards a chat, reads 200 lines on a phone, leaves, comes back and decides', async ({
  chat,
  model,
  stack,
}) => {
  const file = `approved-${Date.now()}`;
  const made = (suffix = '') => existsSync(join(stack.gateway.workspace, file + suffix));
  const lines = Array.from({ length: 199 }, (_, index) => `echo "<b>line</b> ${index + 1} ${'wide'.repeat(10)}"`);
  const long = await model.script([[exec([...lines, `touch ${file}`].join('\n'))], [{ text: 'It ran.' }]]);
  const denied = await model.script([[exec(`touch ${file}-denied`)], [{ text: 'Very well.' }]]);
  const { approval, press } = promptsOf(chat);
  const claw = clawOf(chat);
  await chat.open();
  await chat.ask('Hello');
  await claw.open();
  const mode = claw.dialog.getByRole('combobox', { name: 'Permissions' });
  await mode.selectOption('guarded');
  await expect(mode).toBeEnabled();
  await claw.close();
  await chat.send(long.prompt());
  await expect(approval).toBeVisible();

  await chat.page.setViewportSize(PHONE);
  await chat.open();
  await expect(claw.button).toHaveAttribute('title', /Waiting for you in another chat/);
  await expect(approval).toBeHidden();
  await claw.open();
  await claw.section('Waiting in other chats').getByRole('link', { name: file }).click();

  await expect(approval.getByRole('button')).toHaveText(['Deny', 'Allow once']);
  await expect(approval.locator('code')).toHaveText([...lines.map((line) => `${line}\\u{A}`), `touch ${file}`]);
  await approval.locator('code').last().scrollIntoViewIfNeeded();
  for (const part of [approval.locator('code').last(), approval.getByText('Approval needed'), chat.input])
    await expect(part).toBeInViewport({ ratio: 0.9 });
  expect(await approval.getByRole('region').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await expectAccessible(chat.page);
  expect(made()).toBe(false);
  await press('Allow once');
  await expect(chat.lastReplyBody).toContainText('It ran.');
  expect(made()).toBe(true);
  await chat.waitUntilDone();

  // The mode outlasts a rewind and a reset of the session.
  await chat.lastReply.getByLabel('Regenerate').last().click();
  await chat.page.getByText('Try Again').click();
  await expect(approval).toBeVisible();
  await chat.stop();
  await expect(approval).toBeHidden();
  await chat.ask('/new ');
  await chat.send(denied.prompt());
  await press('Deny');
  await expect(chat.lastReplyBody).toContainText('Very well.');
  expect(made('-denied')).toBe(false);
  await claw.open();
  await expect(mode).toHaveValue('guarded');
});

test("plugins' and sub-agents' requests show one at a time, and only an owner is asked", async ({
  chat,
  model,
  owui,
  gateway,
  stack,
}) => {
  const { approval, question, press } = promptsOf(chat);
  const posing = await model.script([
    [{ text: 'OpenClaw needs input: Approval needed\nRun?\n1. Allow once\n2. Deny' }],
  ]);
  await chat.open();
  await chat.ask(posing.prompt());
  await expect(question.getByRole('button')).toHaveText(['Skip', 'Answer']);
  await expect(approval).toBeHidden();
  await press('Skip');
  const sessionKey = await sessionKeyOf(chat, owui);

  const request = (title: string, more = {}) =>
    gateway.request<{ decision: string }>('plugin.approval.request', {
      title,
      description: 'Why',
      sessionKey,
      ...more,
    });
  const first = request('<i>Deploy</i>');
  await expect(approval.getByRole('button')).toHaveText(['Deny', 'Allow once', 'Always allow']);
  const second = request('Wipe', { allowedDecisions: ['allow-once'] });
  await expect(approval).toContainText(/1 of 2.*<i>Deploy<\/i>/);
  await press('Always allow');
  await expect(approval).toContainText('Wipe');
  await expect(approval.getByRole('button')).toHaveText(['Deny', 'Allow once']);
  await press('Deny');
  expect([(await first).decision, (await second).decision]).toEqual(['allow-always', 'deny']);
  const everShown = await recordCards(chat);
  await request('Soon', { timeoutMs: SOON_MS });
  await poll(everShown).toMatch(/Approval needed.*Soon/);
  await expect(approval).toBeHidden();

  await gateway.request('sessions.patch', { key: sessionKey, permissionMode: 'guarded' });
  // Held, so that no result comes back into the reply that follows.
  const child = await model.script([[exec(`touch ${posing.marker}`)], [{ gate: 'never' }]]);
  const parent = await model.script([[spawn('Wait', { label: 'Helper' })], [{ text: 'Delegated.' }]]);
  await model.script([[{ text: 'The helper is done.' }]], { trigger: announcement });
  await chat.send(parent.prompt());
  await expect(chat.lastReplyBody).toContainText('The helper is done.');
  await chat.waitUntilDone();
  // OpenClaw 2026.9.6 starts a sub-agent's first run without the right to ask for approval.
  const { sessions } = await gateway.request<{ sessions: { key: string }[] }>('sessions.list', {
    spawnedBy: sessionKey,
  });
  await gateway.request('sessions.send', {
    key: sessions[0]?.key,
    message: child.prompt(),
    idempotencyKey: child.marker,
  });
  await expect(approval).toContainText('Sub-agent: Helper');
  await press('Allow once');
  await poll(() => existsSync(join(stack.gateway.workspace, posing.marker))).toBe(true);

  const demoted = await model.script([[{ gate: 'demoted' }, exec('touch never')], [{ text: 'Refused.' }]]);
  await chat.send(demoted.prompt());
  await demoted.reached('demoted');
  await owui.setValves({ OWNER_USERS: stack.owui.user.email });
  await clawOf(chat).open();
  await expect(clawOf(chat).dialog.getByRole('combobox', { name: 'Permissions' })).toBeHidden();
  await demoted.release('demoted');
  await expect(chat.lastReplyBody).toContainText(/approval was denied: only the agent's owners.*Refused/s);
  expect(existsSync(join(stack.gateway.workspace, 'never'))).toBe(false);
});
