import { clawOf } from '../status/claw-page.ts';
import { exec } from '../support/agent-runs.ts';
import { cardsOf } from '../support/cards.ts';
import type { ChatPage } from '../support/chat-page.ts';
import { expect } from '../support/index.ts';
import type { ModelHandle } from '../support/model.ts';

export async function expectDialog(chat: ChatPage): Promise<void> {
  const claw = clawOf(chat);
  await claw.open();
  await expect(claw.section('Context')).toContainText('of 128,000 tokens');
  await chat.page.keyboard.press('Escape');
  await expect(claw.dialog).toBeHidden();
}

/** In a new chat: text that streams, a command that really runs, and the Status dialog. */
export async function expectMainJob(chat: ChatPage, model: ModelHandle): Promise<void> {
  const script = await model.script([[{ text: 'Looking.' }, { gate: 'seen' }, exec('echo tick')], [{ text: 'Done.' }]]);
  await chat.open();
  await chat.send(script.prompt());
  await expect(chat.lastReplyBody).toContainText('Looking.', { timeout: 60_000 });
  await script.release('seen');
  await chat.waitUntilDone();
  await expect(chat.lastReplyBody).toContainText('Done.');
  expect(await cardsOf(chat)).toEqual(['exec: green']);
  await expectDialog(chat);
}
