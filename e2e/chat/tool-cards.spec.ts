import { exec, latch } from '../extras/support.ts';
import { cardsOf, unfold } from '../support/cards.ts';
import { expect, poll, test } from '../support/index.ts';
import { anyUserMessage, expectSaved, liveAndReloaded, outline } from '../support/saved.ts';

test('a card spins while its tool runs, and parallel calls keep their own results', async ({
  chat,
  model,
  owui,
  stack,
}) => {
  const slow = latch(stack);
  const script = await model.script([
    [{ tools: [exec(`${slow.wait}; echo slow`), exec('echo quick')] }],
    [{ text: 'Both ran.' }],
  ]);
  await chat.open();
  await chat.send(script.prompt());

  await poll(() => cardsOf(chat)).toContain('exec: spinning');
  slow.open();
  await chat.waitUntilDone();

  await expectSaved(owui, await chat.id(), [anyUserMessage, ['exec → slow', 'exec → quick', 'Both ran.']]);
  await liveAndReloaded(chat, () => poll(() => cardsOf(chat)).toEqual(['exec: green', 'exec: green']));
});

test('a failed call is marked on its own card as soon as it fails', async ({ chat, model }) => {
  const script = await model.script([
    [{ tools: [exec('echo broken >&2; exit 2')] }],
    [{ tools: [{ name: 'read', args: { path: 'missing.txt' } }] }],
    [{ tools: [exec('echo "Error: only a line of a log"')] }],
    [{ gate: 'end' }, { text: 'Done.' }],
  ]);
  const marked = () => poll(() => cardsOf(chat)).toEqual(['exec ❌: red', 'read ❌: red', 'exec: green']);
  await chat.open();
  await chat.send(script.prompt());

  await marked();
  await script.release('end');
  await chat.waitUntilDone();
  await liveAndReloaded(chat, marked);
  await unfold(chat, chat.toolCards.first());
  await expect(chat.toolCards.first()).toContainText(/exit 2.*❌ tool call failed\s+broken/s);
});

test('a tool behind the tool_call wrapper has one card, under its own name', async ({ chat, model }) => {
  const script = await model.script([
    [{ tools: [{ name: 'session_status' }] }],
    [{ tools: [{ name: 'no_such_tool' }] }],
    [{ text: 'Done.' }],
  ]);
  await chat.open();
  await chat.ask(script.prompt());

  expect(JSON.stringify((await script.requests()).at(-1)?.body.messages)).toContain('"name":"tool_call"');
  await liveAndReloaded(chat, () =>
    poll(() => cardsOf(chat)).toEqual(['session_status: green', 'no_such_tool ❌: red']),
  );
});

test('long arguments are cut to valid JSON, and long results are cut', async ({ chat, model, owui }) => {
  const content = '"quoted" \\ line\n'.repeat(1000);
  const script = await model.script([
    [{ tools: [{ name: 'write', args: { content, path: 'long.txt' } }] }],
    [{ tools: [{ name: 'read', args: { path: 'long.txt' } }] }],
    [{ text: 'Done.' }],
  ]);
  await chat.open();
  await chat.ask(script.prompt());

  const [, reply] = await owui.messages(await chat.id());
  const written = String(reply?.output?.[0]?.arguments);
  expect(written.length).toBeLessThanOrEqual(3000);
  expect(JSON.parse(written)).toEqual({ content: expect.stringMatching(/^"quoted" \\ line\n.*…$/s), path: 'long.txt' });
  const read = reply ? outline(reply)[1]?.replace('read → ', '') : '';
  expect(read?.length).toBeGreaterThan(7000);
  expect(read?.length).toBeLessThanOrEqual(8000);
});
