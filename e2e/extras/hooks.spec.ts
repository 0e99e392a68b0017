import { expect, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, liveAndReloaded } from '../support/saved.ts';
import { exec, latch, trimmedReply } from './support.ts';

test('a browser launch embeds the page once, for listed users, and a browser word does not', async ({
  chat,
  model,
  owui,
  stack,
}) => {
  const page = `${stack.owui.url}/health`;
  await owui.setValves({
    LIVE_VIEW_URL: `${page}?chat={chat_id}&message={message_id}`,
    LIVE_VIEW_USERS: ` ${owui.account.email.toUpperCase()} `,
  });
  const launch = exec('cd . && DISPLAY=:1 ./missing/chromium about:blank');
  const talk = await model.script([[{ tools: [exec('echo "no; chromium here"')] }], [{ text: 'Said.' }]]);
  const browse = await model.script([
    [{ tools: [launch] }],
    [{ tools: [launch] }],
    [{ gate: 'end' }, { text: 'Seen.' }],
  ]);
  const frame = chat.lastReply.locator('iframe');
  await chat.open();
  await chat.ask(talk.prompt());
  expect((await trimmedReply(chat, owui)).embeds).toBeUndefined();

  await chat.send(browse.prompt());
  await liveAndReloaded(chat, () => expect(frame).toHaveCount(1));
  await browse.release('end');
  await chat.waitUntilDone();
  const { id } = await trimmedReply(chat, owui);
  await liveAndReloaded(chat, async () => {
    await expect(frame).toHaveAttribute('src', `${page}?chat=${await chat.id()}&message=${id}`);
    await expect(frame).not.toHaveAttribute('sandbox', /allow-same-origin/);
  });

  await owui.setValves({ LIVE_VIEW_USERS: stack.owui.user.email });
  await chat.ask(browse.prompt());
  expect((await trimmedReply(chat, owui)).embeds).toBeUndefined();
});

test("a waiting command's address becomes a link under its card, once in the chat", async ({
  chat,
  model,
  owui,
  stack,
}) => {
  await owui.setValves({ CONTROL_LINK_PATTERN: String.raw`(?P<scheme>\w+):\S*/control/\S+` });
  const url = `${stack.owui.url}/control/k3y?a=1&b=2`;
  const login = latch(stack);
  const print = `echo 'Open ${url}'`;
  const first = await model.script([
    [{ tools: [exec('echo javascript:/control/x')] }],
    [{ tools: [exec(`${print}; ${login.wait}`), exec('echo beside')] }],
    [{ tools: [exec(print)] }],
    [{ text: 'Signed in.' }],
  ]);
  const second = await model.script([[{ tools: [exec(print)] }], [{ text: 'Again.' }]]);
  const link = chat.replies.first().locator('#response-content-container').getByRole('link', { name: 'Take control' });
  const linked = async () => {
    await expect(link).toHaveAttribute('href', url);
    await expect(link).toHaveAttribute('target', '_blank');
  };
  await chat.open();
  await chat.send(first.prompt());

  await linked();
  login.open();
  await chat.waitUntilDone();
  await chat.ask(second.prompt());

  const printed = `exec → Open ${url}`;
  const saved = `[Take control](${url} "claw-take-control")`;
  await expectSaved(owui, await chat.id(), [
    anyUserMessage,
    ['exec → javascript:/control/x', printed, saved, 'exec → beside', printed, 'Signed in.'],
    anyUserMessage,
    [printed, 'Again.'],
  ]);
  await liveAndReloaded(chat, linked);
  expect(await stack.output('server')).not.toContain('k3y');
});
