import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cardsOf } from '../support/cards.ts';
import { defaultAnswer, expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, liveAndReloaded } from '../support/saved.ts';

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

for (const withScript of [true, false]) {
  test(`Stop ends the run and its command, and keeps the text (${withScript ? 'with' : 'without'} the page script)`, async ({
    chat,
    model,
    owui,
    stack,
  }) => {
    const pidFile = join(stack.gateway.workspace, `pid-${Date.now()}`);
    const command = `echo $$ > ${pidFile}.new; mv ${pidFile}.new ${pidFile}; exec sleep 600`;
    const script = await model.script([
      [{ text: 'This takes a while.' }, { tools: [{ name: 'exec', args: { command, yieldMs: 120_000 } }] }],
    ]);
    if (!withScript) await chat.blockScript();
    await chat.open();
    await chat.send(script.prompt());
    await poll(() => existsSync(pidFile)).toBe(true);
    await poll(() => cardsOf(chat)).toEqual(['exec: spinning']);

    await chat.stop();

    await poll(() => isAlive(Number(readFileSync(pidFile, 'utf8')))).toBe(false);
    const stopped = ['This takes a while.', 'exec ❌ → (no result -- the run ended first)'];
    await expectSaved(owui, await chat.id(), [anyUserMessage, stopped]);
    await liveAndReloaded(chat, async () => {
      await poll(() => cardsOf(chat)).toEqual(['exec ❌: red']);
      await expect(chat.lastReply).toContainText('This takes a while.');
      await expect(chat.lastReply).not.toContainText('Thinking...');
    });
    expect(await script.requests()).toHaveLength(1);
    await chat.ask('Still there?');
    await expectSaved(owui, await chat.id(), [anyUserMessage, stopped, anyUserMessage, [defaultAnswer]]);
  });
}

test('Stop in the middle of text hangs up on the model', async ({ chat, model, owui }) => {
  const script = await model.script([[{ text: 'Half a' }, { gate: 'never' }, { text: ' sentence.' }]]);
  await chat.open();
  await chat.send(script.prompt());
  await expect(chat.lastReplyBody).toContainText('Half a');

  await chat.stop();

  await script.expectAborted();
  await expectSaved(owui, await chat.id(), [anyUserMessage, ['Half a']]);
});
