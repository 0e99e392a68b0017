import { latch } from '../extras/support.ts';
import { exec } from '../support/agent-runs.ts';
import { cardsOf } from '../support/cards.ts';
import { expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved } from '../support/saved.ts';
import { startDraining } from './draining.ts';
import { startLongReply } from './long-reply.ts';

// The Gateway stops recovering runs after three crashes in five minutes, so only two tests crash it.
const recovery = 'Your previous turn was interrupted by a gateway restart';

test('SIGTERM of the Gateway lets the run end, and a message sent meanwhile waits and runs once', async ({
  chat,
  model,
  owui,
  stack,
}) => {
  const reply = await startLongReply(chat, model, owui);
  const later = await model.script([[{ text: 'Ran once.' }]]);
  const other = await chat.newTab();
  await other.open();
  const { stopped } = await startDraining(stack);

  await other.send(later.prompt());
  await expect(other.lastReply).toContainText(/Gateway is restarting/);
  await reply.finish();
  await stopped;
  await reply.expectWhole();
  await stack.start('gateway');

  await expectSaved(owui, await other.id(), [anyUserMessage, ['Ran once.']], 60_000);
  expect(await later.requests()).toHaveLength(1);
});

test('SIGKILL of the Gateway: its own recovery continues the same message', async ({ chat, model, owui, stack }) => {
  const command = latch(stack);
  const script = await model.script([[{ text: 'Looking.' }, exec(command.wait, { yieldMs: 120_000 })]]);
  const recovered = await model.script([[{ gate: 'resumed' }, { text: 'Recovered.' }]], { trigger: recovery });
  await chat.open();
  await chat.send(script.prompt());
  await poll(() => cardsOf(chat)).toEqual(['exec: spinning']);

  await stack.stop('gateway', 'SIGKILL');
  // The command can outlive the Gateway.
  command.open();
  await expect(chat.lastReply).toContainText('Reconnecting');
  await stack.start('gateway');
  await recovered.reached('resumed');
  await poll(() => cardsOf(chat)).toEqual(['exec ❌: red']);
  await recovered.release('resumed');

  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    ['Looking.', expect.stringMatching(/^exec ❌/), 'Recovered.'],
  ]);
  expect(await recovered.requests()).toHaveLength(1);
  expect(await model.requests({ containing: 'A restart ended your last turn' })).toEqual([]);
});

test('SIGKILL of the Gateway and our server together', async ({ chat, model, owui, stack }) => {
  const reply = await startLongReply(chat, model, owui);
  const recovered = await model.script([[{ text: 'First half, second half.' }]], { trigger: recovery });

  await Promise.all([stack.stop('gateway', 'SIGKILL'), stack.stop('server', 'SIGKILL')]);
  await Promise.all([stack.start('gateway'), stack.start('server')]);

  await expectSaved(
    owui,
    reply.chatId,
    [anyUserMessage, ['Looking.', 'exec → one', 'First half, second half.']],
    60_000,
  );
  await expect(chat.lastReplyBody).toHaveText(/^\s*Looking\.[^.]*exec\s*First half, second half\.\s*$/);
  expect(await recovered.requests()).toHaveLength(1);
});
