import type { ChatPage } from '../support/chat-page.ts';
import { defaultAnswer, expect, test } from '../support/index.ts';
import type { ModelHandle } from '../support/model.ts';

const UNSUPPORTED = 'does not support thinking level';

async function openAdvancedParams(chat: ChatPage): Promise<(effort: string) => Promise<void>> {
  const { page } = chat;
  await page.getByRole('button', { name: 'Controls' }).first().click();
  await page.getByText('Reasoning Effort', { exact: true }).locator('xpath=following::button[1]').click();
  return (effort) => page.getByPlaceholder('Enter reasoning effort').fill(effort);
}

/** Asks, and gives the model and effort of each call that this caused. */
async function effortsFor(chat: ChatPage, model: ModelHandle, text: string): Promise<string[]> {
  await chat.ask(text);
  const turns = (await model.requests({ containing: text })).filter(({ body }) => body.tools?.length);
  return turns.map(({ body }) => `${body.model} ${body.reasoning_effort ?? 'unset'}`);
}

test("Advanced Params set the level, clamped to the model's own with one note", async ({ chat, model, stack }) => {
  await chat.open({ model: 'openclaw.scripted/reasoner' });
  const agentsOwn = await effortsFor(chat, model, 'Question one');
  const setEffort = await openAdvancedParams(chat);

  await setEffort(' Minimal ');
  expect(await effortsFor(chat, model, 'Question two')).toEqual(['reasoner minimal']);
  await setEffort('default');
  expect(await effortsFor(chat, model, 'Question three')).toEqual(agentsOwn);
  await expect(chat.page.getByText(UNSUPPORTED)).toHaveCount(0);

  await setEffort('max');
  expect(await effortsFor(chat, model, 'Question four')).toEqual(['reasoner high']);
  await expect(chat.lastReply).toContainText("This model does not support thinking level 'max', using 'high' instead.");

  await stack.stop('server');
  await stack.start('server');
  expect(await effortsFor(chat, model, 'Question five')).toEqual(['reasoner high']);
  await expect(chat.lastReplyBody).toHaveText(defaultAnswer);

  // The page keeps a message that starts with `/model` to itself, in lower case only.
  await chat.ask('/Model scripted/vision');
  expect(await effortsFor(chat, model, 'Question six')).toEqual(['vision unset']);
  await expect(chat.lastReply).toContainText("thinking level 'max', using 'off' instead.");

  await setEffort('lots');
  await chat.ask('Question seven');
  await expect(chat.lastReply).toContainText("'lots' is not a thinking level");
  await chat.reload();
  await expect(chat.page.getByText("using 'off' instead")).toHaveCount(1);
});

test('a level that the Gateway refuses after all is dropped, and the turn runs once', async ({ chat, model }) => {
  await chat.open({ model: 'openclaw.scripted/reasoner' });
  await (await openAdvancedParams(chat))('high');

  // A directive inside a message changes the model after the level was clamped.
  await chat.ask('Question one /model scripted/vision');

  await expect(chat.lastReplyBody).toContainText(defaultAnswer);
  await expect(chat.lastReplyBody).toContainText("thinking level 'high', using its default instead.");
  await expect(chat.lastReplyBody).not.toContainText('Use one of');
  await chat.ask('Question two');
  const [request] = (await model.requests({ containing: 'Question two' })).filter(({ body }) => body.tools?.length);
  expect(request?.text.match(/Question one|Use one of/g)).toEqual(['Question one']);
  await expect(chat.replies).toHaveCount(2);
});

test('the chip sets the level, and a valve says whether it beats Advanced Params', async ({ chat, model, owui }) => {
  await chat.open({ model: 'openclaw.scripted/reasoner' });
  await chat.page.getByLabel('Thinking level', { exact: true }).selectOption('high');
  expect(await effortsFor(chat, model, 'Question one')).toEqual(['reasoner high']);

  await (await openAdvancedParams(chat))('minimal');
  expect(await effortsFor(chat, model, 'Question two')).toEqual(['reasoner high']);
  await owui.setValves({ override_advanced_params: false });
  expect(await effortsFor(chat, model, 'Question three')).toEqual(['reasoner minimal']);
});
