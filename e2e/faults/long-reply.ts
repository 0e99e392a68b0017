import { expect } from '@playwright/test';
import { exec } from '../support/agent-runs.ts';
import type { ChatPage } from '../support/chat-page.ts';
import type { ModelHandle } from '../support/model.ts';
import type { OwuiHandle } from '../support/owui.ts';
import { anyUserMessage, expectSaved, sessionKeyOf } from '../support/saved.ts';

export const wholeReply = ['Looking.', 'exec → one', 'First half, second half.', 'exec → two', 'The end is here.'];

/** Starts a reply and holds it in the middle of a sentence. `goOn` takes it to a second hold, just before its end. */
export async function startLongReply(chat: ChatPage, model: ModelHandle, owui: OwuiHandle) {
  const script = await model.script([
    [{ text: 'Looking.' }, exec('echo one')],
    [{ text: 'First half' }, { gate: 'half' }, { tokens: [', second', ' half.'], everyMs: 100 }, exec('echo two')],
    [{ text: 'The end' }, { gate: 'end' }, { text: ' is here.' }],
  ]);
  await chat.open();
  await chat.send(script.prompt());
  await expect(chat.lastReplyBody).toContainText('First half');
  const chatId = await chat.id();
  return {
    chatId,
    script,
    sessionKey: await sessionKeyOf(chat, owui),
    goOn: async () => {
      await script.release('half');
      await script.reached('end');
    },
    finish: async () => {
      await script.release('half');
      await script.release('end');
    },
    /** In the tab, before the end: everything so far, once. */
    expectCaughtUp: () =>
      expect(chat.lastReplyBody).toHaveText(/^\s*Looking\.[^.]*First half, second half\.[^.]*The end\s*$/, {
        timeout: 60_000,
      }),
    expectWhole: async (...after: string[][]) => {
      await expectSaved(owui, chatId, [anyUserMessage, wholeReply, ...after], 60_000);
      expect(await script.requests()).toHaveLength(3);
    },
    expectWholeInTab: async () => {
      await expect(chat.replies.first()).toContainText(
        /Looking\.[^.]*First half, second half\.[^.]*The end is here\./,
        { timeout: 60_000 },
      );
      await chat.waitUntilDone();
    },
  };
}
