import type { Page } from '@playwright/test';
import { exec } from '../support/agent-runs.ts';
import { defaultAnswer, expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, liveAndReloaded, sessionKeyOf } from '../support/saved.ts';

/** Collects every text that any reply has on screen from now on. */
async function recordReplies(page: Page): Promise<() => Promise<string>> {
  const seen = await page.evaluateHandle(() => {
    const texts = new Set<string | null>();
    new MutationObserver(() => {
      for (const body of document.querySelectorAll('#response-content-container')) texts.add(body.textContent);
    }).observe(document.body, { childList: true, subtree: true, characterData: true });
    return texts;
  });
  return () => seen.evaluate((texts) => [...texts].join('\n'));
}

test('text shows while the model is still writing, once, and a real repeat stays', async ({ chat, model, owui }) => {
  const script = await model.script([
    [{ text: 'Again.' }, exec('echo hi')],
    [{ text: 'Again.' }, { gate: 'half' }, { tokens: [' ha', ' ha', ' ha'], everyMs: 100 }],
  ]);
  await chat.open();
  await chat.send(script.prompt());

  await expect(chat.lastReplyBody).toContainText(/Again\..*exec.*Again\./s);
  await expect(chat.lastReply).toContainText('Thinking...');
  await script.release('half');
  await chat.waitUntilDone();

  await expectSaved(owui, await chat.id(), [anyUserMessage, ['Again.', 'exec → hi', 'Again. ha ha ha']]);
  await liveAndReloaded(chat, async () => {
    await expect(chat.lastReplyBody).toHaveText(/^\s*Again\.\s*exec\s*View Result from exec\s*Again\. ha ha ha\s*$/);
    await expect(chat.lastReply).not.toContainText('Thinking...');
  });
});

test('a sentinel and an internal block never flash, however they are split', async ({ chat, model, owui }) => {
  const tokens = [
    'Before.\n\nSender (untr',
    'usted metadata):\n`',
    '``json\n{"label":"web',
    'chat"}\n``',
    '`\n\nANNOU',
    'NCE_',
    'SKIP\n\nAf',
    'ter.',
  ];
  const script = await model.script([[{ tokens, everyMs: 120 }]]);
  await chat.open();
  const everShown = await recordReplies(chat.page);
  await chat.ask(script.prompt());

  await expectSaved(owui, await chat.id(), [anyUserMessage, ['Before.\n\nAfter.']]);
  await poll(everShown).toMatch(/Before\..*After\./s);
  expect(await everShown()).not.toMatch(/Sender|untr|label|ANNOU|SKIP/);
});

test('tools and then silence leave the cards and no text', async ({ chat, model, owui }) => {
  const silence = [{ text: 'NO_REPLY' }];
  const script = await model.script([[exec('echo hi')], silence, silence, silence], { sequential: true });
  // The Gateway asks again, without tools, for a summary.
  await model.script([silence, silence, silence], { trigger: /./, only: 'tasks', sequential: true });
  await chat.open();
  await chat.ask(script.prompt());

  await expectSaved(owui, await chat.id(), [anyUserMessage, ['exec → hi']]);
});

test("a provider's error ends the reply with its cause, and keeps what was shown", async ({ chat, model, owui }) => {
  const refusal = [{ error: { status: 400, body: { error: { message: 'Unknown parameter: zest' } } } }];
  const atOnce = await model.script([refusal]);
  const later = await model.script([[{ text: 'Let me look.' }, exec('echo hi')], refusal]);
  await chat.open();
  await chat.ask(later.prompt());
  await chat.ask(atOnce.prompt());

  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    // The Gateway words it one way in its event and another in the transcript, and either can arrive first.
    ['Let me look.', 'exec → hi', expect.stringMatching(/^error: LLM request failed.* rejected/)],
    anyUserMessage,
    [expect.stringMatching(/^error: .*Unknown parameter: zest/)],
  ]);
  await liveAndReloaded(chat, async () => {
    await expect(chat.replies.first()).toContainText(/Let me look\..*LLM request failed.* rejected/s);
    await expect(chat.lastReply).toContainText('Unknown parameter: zest');
  });
});

test('a chat is one session, which gets only the newest message and no background task', async ({
  chat,
  gateway,
  owui,
  model,
}) => {
  await chat.open();
  await chat.ask('First question');
  await chat.ask('Second question');
  const first = await sessionKeyOf(chat, owui);
  await chat.open();
  await chat.ask('Third question');

  const said = async (sessionKey: string) => {
    const { messages } = await gateway.request<{ messages: { role: string; content: string }[] }>('chat.history', {
      sessionKey,
    });
    return messages.filter((row) => row.role === 'user').map((row) => row.content);
  };
  expect(await said(first)).toEqual(['First question', 'Second question']);
  expect(await said(await sessionKeyOf(chat, owui))).toEqual(['Third question']);
  expect(await model.requests({ containing: '### Task' })).toEqual([]);
  await expect(chat.lastReplyBody).toHaveText(defaultAnswer);
});

test("picking another model switches this chat's session alone", async ({ chat, model }) => {
  const script = await model.script([[{ text: 'Answered.' }]]);
  await chat.open();
  await chat.ask(script.prompt('One'));
  await chat.pickModel('Scripted Reasoner (scripted) · OpenClaw');
  await chat.ask(script.prompt('Two'));
  const other = await chat.newTab();
  await other.open();
  await other.ask(script.prompt('Elsewhere'));
  await chat.pickModel('OpenClaw · Default');
  await chat.ask(script.prompt('Three'));

  const requests = await script.requests();
  expect(requests.map((request) => request.body.model)).toEqual(['vision', 'reasoner', 'vision', 'vision']);
  expect(requests.at(-1)?.text).toMatch(/One.*Two.*Three/s);
});
