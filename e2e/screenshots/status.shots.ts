import { join } from 'node:path';
import { root } from '../../bin/launcher/paths.js';
import { loadDemo } from '../demo/on-stack.ts';
import { lookAround } from '../demo/scenes/look-around.ts';
import { subAgents } from '../demo/scenes/sub-agents.ts';
import { reportRateLimits } from '../stack/rate-limits.ts';
import { clawOf, PHONE } from '../status/claw-page.ts';
import { addAutomation, exec } from '../support/agent-runs.ts';
import { expect, test } from '../support/index.ts';
import { sessionKeyOf } from '../support/saved.ts';

const HOUR_MS = 3600_000;

test('the dialog and the drawer', async ({ chat, page, model, stack, gateway, owui }) => {
  const claw = clawOf(chat);
  const shoot = async (name: string) => {
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(root, `docs/images/${name}.png`), animations: 'disabled' });
  };
  await loadDemo(stack);
  // The same scene, with the menu writer held just before its end.
  const [, writer] = subAgents.sequels ?? [];
  const held = writer?.calls.map((steps, call) => (call === 2 ? [...steps, { gate: 'end' }] : steps)) ?? [];
  const writing = await model.script(held, { trigger: writer?.trigger });
  const watchPrompt = 'Keep an eye on the sales file.';
  const watching = exec('tail -f sales.csv', { background: true, title: 'Watch the sales file' });
  await model.script([[watching], [{ text: 'I am watching it.' }]], { trigger: watchPrompt, only: 'turns' });
  const windows = [
    { label: '5h', usedPercent: 34, resetAt: Date.now() + 3 * HOUR_MS },
    { label: 'Week', usedPercent: 67, resetAt: Date.now() + 80 * HOUR_MS },
  ];
  await using _limits = await reportRateLimits(stack.gateway, { report: { plan: 'sample data', windows } });

  await chat.open();
  await chat.ask(lookAround.prompt);
  await chat.ask(watchPrompt);
  await addAutomation(gateway, await sessionKeyOf(chat, owui), 'Order more milk.');
  await chat.ask(subAgents.prompt);
  await expect(chat.lastReplyBody).toContainText('the menu should lead with it.');
  await chat.waitUntilDone();
  await writing.reached('end');
  await claw.open();
  await expect(claw.section('Cost')).toContainText('Sales analyst');
  await shoot('chat');

  await page.evaluate(() => localStorage.setItem('theme', 'dark'));
  await chat.reload();
  await expect(claw.button).toHaveAttribute('title', /running/);
  await claw.open();
  await claw.row('Subagents', 'Menu writer').getByRole('button').click();
  const drawer = claw.drawer('Menu writer');
  await expect(drawer).toContainText('another step at the machine.');
  await drawer.getByRole('button', { name: 'exec' }).click();
  await shoot('drawer');

  await page.setViewportSize(PHONE);
  await shoot('drawer-phone');
  await drawer.getByRole('button', { name: 'Back' }).click();
  await claw.section('Context').scrollIntoViewIfNeeded();
  await shoot('status-phone');
});
