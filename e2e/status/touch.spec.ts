import { announcement, spawn } from '../support/agent-runs.ts';
import { expect, test } from '../support/index.ts';
import { clawOf, PHONE } from './claw-page.ts';

test.use({ viewport: PHONE, hasTouch: true, isMobile: true, ownProfile: true });

test('on a touch screen, taps leave no marks, a drawer is on top at once, and Enter starts a line', async ({
  chat,
  model,
  page,
}) => {
  const claw = clawOf(chat);
  const child = await model.script([[{ gate: 'work' }, { text: '**Seven** it is.' }]]);
  const parent = await model.script([[spawn(child.prompt(), { label: 'Counter' })], [{ text: 'On it.' }]]);
  await model.script([[{ text: 'Noted.' }]], { trigger: announcement });
  await chat.open();
  await chat.input.fill(parent.prompt());
  await page.locator('#send-message-button').tap();
  await chat.waitUntilDone();
  await child.release('work');
  await expect(chat.lastReplyBody).toContainText('Noted.');
  await chat.waitUntilDone();
  await chat.input.fill('Thanks');
  await page.locator('#send-message-button').tap();
  await expect(chat.replies).toHaveCount(3);
  await expect(chat.userMessages).toHaveCount(2);
  await chat.waitUntilDone();

  await expect(claw.toolbarButtons.first()).toHaveCSS('opacity', '0');
  await page.getByText('On it.').tap();
  await expect(claw.toolbarButtons.first()).toHaveCSS('opacity', '1');
  await claw.toolbarButtons.first().tap();
  await claw.settled();
  await claw.fold('Subagents').tap();
  await expect(claw.fold('Subagents')).toHaveCSS('background-color', 'rgba(0, 0, 0, 0)');
  const row = claw.row('Subagents', 'Counter').getByRole('button');
  await expect(row).toContainText('Seven it is.');

  // The first opening fetches the drawer's code.
  const drawer = claw.drawer('Counter');
  await row.tap();
  await drawer.getByRole('textbox').fill('One');
  await page.keyboard.press('Enter');
  await expect(drawer.getByRole('textbox')).toHaveValue('One\n');
  await drawer.getByRole('button', { name: 'Back' }).tap();
  await expect(row).toBeFocused();

  const focusedInFirstFrame = await row.evaluate(async (button: HTMLElement) => {
    button.click();
    await new Promise(requestAnimationFrame);
    return (button.getRootNode() as ShadowRoot).querySelector(':modal:focus')?.ariaLabel;
  });
  expect(focusedInFirstFrame).toBe('Counter');
});
