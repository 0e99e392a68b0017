import { versions } from '../stack/installs.ts';
import { expect } from '../support/index.ts';
import { sessionKeyOf } from '../support/saved.ts';
import { OUT_OF_STEP, test } from './driver.ts';

test('edits, regenerations and the arrows move the session, also across a restart', async ({ driver, chat, stack }) => {
  await chat.open({ model: 'openclaw.scripted/reasoner' });
  expect(await driver.say('red')).toBe('red');
  expect(await driver.say('cat')).toBe('red 1 cat');
  expect(await driver.edit('cat', 'dog')).toBe('red 1 dog');
  expect(await driver.regenerate('3')).toBe('red 1 dog');
  expect(await driver.edit('red', 'blue')).toBe('blue');

  await stack.stop('server');
  await stack.start('server');

  await driver.arrow('blue', 'Previous');
  await driver.arrow('4', 'Previous');
  expect(await driver.say('tea')).toBe('red 1 dog 3 tea');
  await driver.arrow('dog', 'Previous');
  expect(await driver.regenerate('2', 'shorter')).toBe('red 1 cat 2 shorter');
  expect(await driver.say('milk')).toBe('red 1 cat 2 shorter 7 milk');
  await driver.arrow('red', 'Next');
  expect(await driver.say('sky')).toBe('blue 5 sky');

  const requests = await driver.requests();
  expect(new Set(requests.map(({ body }) => body.model))).toEqual(new Set(['reasoner']));
  expect(requests.filter(({ text }) => text.includes('Assistant: fact-'))).toEqual([]);
});

test('a deleted message leaves the context, wherever it was', async ({ driver, chat, owui }) => {
  test.skip(versions.openWebui === '0.12.0', 'That version loses all history above a deleted message, for any model');
  await chat.open();
  for (const fact of ['a', 'b', 'c']) await driver.say(fact);
  await driver.delete('c');
  expect(await driver.say('d')).toBe('a 1 b 2 d');
  await driver.delete('b');
  expect(await driver.say('e')).toBe('a 1 d 4 e');

  // The page offers to delete a first message only when it has another version.
  const [first] = await owui.messages(await chat.id());
  await owui.request('DELETE', `/api/v1/chats/${await chat.id()}/messages/${first?.id}`);
  await chat.reload();
  expect(await driver.say('f')).toBe('d 4 e 5 f');
  expect(await driver.say('g')).toBe('d 4 e 5 f 6 g');
});

test('a command keeps its place in the branch, and /new empties the context', async ({ driver, chat }) => {
  await chat.open({ model: 'openclaw.scripted/reasoner' });
  await driver.say('a');
  await chat.ask('/whoami ');
  expect(await driver.say('b')).toBe('a 1 b');
  expect(await driver.edit('b', 'c')).toBe('a 1 c');
  await chat.ask('/new ');
  expect(await driver.say('d')).toBe('d');
  expect(await driver.edit('d', 'e')).toBe('e');
  expect((await driver.lastRequest()).body.model).toBe('reasoner');
  expect(await driver.edit('c', 'f')).toBe('a 1 f');
  await expect(chat.lastReply).not.toContainText(OUT_OF_STEP);
  await driver.arrow('f', 'Previous');
  expect(await driver.say('g')).toBe('e 5 g');
});

test('the reply says so when the session cannot be moved', async ({ driver, chat, owui, gateway }) => {
  await chat.open();
  await driver.say('a');
  await driver.say('b');
  // Someone rewinds the session in OpenClaw itself, past the message that is then edited here.
  const sessionKey = await sessionKeyOf(chat, owui);
  type History = { messages: { __openclaw: { id: string } }[] };
  const { messages } = await gateway.request<History>('chat.history', { sessionKey });
  await gateway.request('sessions.rewind', { sessionKey, entryId: messages[0]?.__openclaw.id });

  expect(await driver.edit('b', 'c')).toBe('a 1 c');
  await expect(chat.lastReply).toContainText(OUT_OF_STEP);
  await chat.reload();
  await expect(chat.lastReply).toContainText(OUT_OF_STEP);
  expect(await driver.say('d')).toBe('a 1 c 3 d');
  await expect(chat.lastReply).not.toContainText(OUT_OF_STEP);

  await gateway.request('sessions.reset', { key: sessionKey });
  expect(await driver.say('e')).toBe('e');
  expect(await driver.edit('d', 'f')).toMatch(/a 1 c 3 f$/);
  await expect(chat.lastReply).toContainText(OUT_OF_STEP);
});

test('Continue Response continues, after a reload and after a Stop', async ({ driver, chat, model }) => {
  const proceed = () => chat.page.locator('#continue-response-button').click();
  await chat.open();
  await driver.say('a');
  expect(await driver.answer(proceed)).toBe('a 1');
  const { text } = await driver.lastRequest();
  expect(text).toContain('Continue your last reply');
  expect(text).not.toContain('Assistant: fact-');
  await expect(chat.lastReplyBody).toHaveText(/^\s*fact-1\s*fact-2\s*$/);

  await chat.reload();
  await model.script([[{ text: 'fact-half and' }, { gate: 'never' }]], { trigger: /Continue your last reply/ });
  await proceed();
  await expect(chat.lastReplyBody).toContainText('fact-half');
  await chat.stop();
  await chat.waitUntilDone();
  await expect(chat.lastReplyBody).toHaveText(/^\s*fact-1\s*fact-2\s*fact-half and\s*$/);

  expect(await driver.say('b')).toMatch(/^a 1 2 (half )?b$/);
  await chat.reload();
  await expect(chat.replies.first()).toContainText(/fact-1\s*fact-2\s*fact-half and/);
  expect(await driver.edit('b', 'c')).toMatch(/^a 1 2 (half )?c$/);
});
