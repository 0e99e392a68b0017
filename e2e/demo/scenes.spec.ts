import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { upload } from '../files/samples.ts';
import { promptsOf } from '../prompts/cards.ts';
import { expect, test } from '../support/index.ts';
import { loadDemo } from './on-stack.ts';
import { approval } from './scenes/approval.ts';
import { reminder } from './scenes/reminder.ts';
import { spreadsheet } from './scenes/spreadsheet.ts';
import { trueEdit } from './scenes/true-edit.ts';

test("the demo's reminder, approval, spreadsheet and edit do what their words say", async ({ chat, page, stack }) => {
  const backup = join(stack.gateway.workspace, 'sales-backup.csv');
  rmSync(backup, { force: true });
  await chat.open();
  await loadDemo(stack);
  await chat.ask(reminder.prompt);
  const reminded = await chat.id();

  await chat.open();
  await chat.ask(trueEdit.prompt);
  await chat.userMessages.hover();
  await chat.userMessages.getByRole('button', { name: 'Edit', exact: true }).click();
  await page.locator('textarea[id^="message-edit-"]').fill('Our cart stands in the park.');
  await Promise.all([
    page.waitForResponse('**/api/chat/completions'),
    page.locator('#confirm-edit-message-button').click(),
  ]);
  await chat.waitUntilDone();
  await chat.toolCards.click();
  await expect(chat.toolCards).toContainText('in the park');
  await expect(chat.toolCards).not.toContainText('station');

  const prompts = promptsOf(chat);
  await chat.send(approval.prompt);
  await expect(prompts.approval).toContainText('sales-backup.csv');
  expect(existsSync(backup)).toBe(false);
  await prompts.press('Allow once');
  await chat.waitUntilDone();
  expect(existsSync(backup)).toBe(true);

  await chat.ask(spreadsheet.prompt);
  await expect(chat.lastReplyBody.getByRole('link', { name: 'sales.csv' })).toBeVisible();
  const buffer = Buffer.from('shop,takings\r\nB & B,12\r\nKiosk,5\r\nB & B,30.5\r\n');
  await upload(chat, [{ name: 'My takings.csv', mimeType: 'text/csv', buffer }]);
  await chat.ask('');
  const chart = await page.request.get((await chat.lastReplyBody.locator('img').getAttribute('src')) ?? '');
  expect(await chart.text()).toMatch(/takings by shop.*B &amp; B.*42\.5.*Kiosk/s);

  await chat.open({ id: reminded });
  await expect(chat.lastReplyBody).toHaveText('⏰ Time to take the croissants out.');
});
