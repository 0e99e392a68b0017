import { versions } from '../stack/installs.ts';
import { cardsOf, unfold } from '../support/cards.ts';
import { expect, poll, test } from '../support/index.ts';
import { liveAndReloaded, outline } from '../support/saved.ts';
import { exec, trimmedReply } from './support.ts';

const spawn = (args: Record<string, unknown>) => ({ name: 'sessions_spawn', args });

test('sub-agents get cards with their names, the start of their task and their outcome', async ({
  chat,
  model,
  owui,
}) => {
  // Held, so that no result comes back as a further reply.
  const child = await model.script([[{ gate: 'never' }]]);
  const script = await model.script([
    [{ tools: [spawn({ label: 'Fly.io pricing', task: `One\nTwo\nThree\nFourth line ${child.marker}` })] }],
    [{ tools: [spawn({ task: `Price Render. Then report. ${child.marker}` })] }],
    [{ tools: [spawn({ label: 'Stranger', task: 'Anything.', agentId: 'nobody' })] }],
    [{ text: 'Two are on it.' }],
  ]);
  await chat.open();
  await chat.ask(script.prompt());

  await liveAndReloaded(chat, async () => {
    await expect(chat.lastReplyBody).toContainText(/Explored\s+🤖 Fly.io pricing, 🤖 Price Render\./);
    await poll(() => cardsOf(chat)).toEqual([
      '🤖 Fly.io pricing: green',
      '🤖 Price Render.: green',
      '🤖 Stranger ❌: red',
    ]);
    await unfold(chat, chat.toolCards.last());
    await expect(chat.toolCards.last()).toContainText(/Not started: \w+/);
  });
  // A click on a started one opens its drawer instead.
  const reply = await trimmedReply(chat, owui);
  expect(reply.output?.[0]?.arguments).toBe(JSON.stringify({ task: 'One\nTwo\nThree\n…' }));
  expect(outline(reply)[0]).toBe('🤖 Fly.io pricing → Started: Fly.io pricing');
});

test('an automatic compaction is marked once, with its sizes', async ({ chat, model, owui }) => {
  test.skip(versions.openWebui === '0.12.0', 'That version does not draw a compaction');
  const long = await model.script([[{ text: 'Dolor sit amet. '.repeat(1500) }]]);
  const full = await model.script([[{ usage: { input: 31_000 } }, { text: 'That was a lot.' }]]);
  const next = await model.script([[{ text: 'Still here.' }]]);
  await chat.open({ model: 'openclaw.scripted/small' });
  for (const script of [long, full, next]) await chat.ask(script.prompt());

  await trimmedReply(chat, owui);
  const block = chat.page.getByText('Context compacted');
  await liveAndReloaded(chat, async () => {
    await expect(block).toHaveCount(1);
    await block.click();
    await expect(chat.page.getByText(/From 31k to \d+k? tokens\. The agent now works from a summary/)).toBeVisible();
    await expect(chat.lastReplyBody).toContainText('Still here.');
    await expect(chat.replies.first()).toContainText('Dolor sit amet.');
  });
});

test('a reply of 200 calls that each print 2 MB ends normally, with every card', async ({ chat, model, owui }) => {
  test.slow();
  const calls = Array.from({ length: 200 }, (_, index) => exec(`yes "call ${index} prints this" | head -c 2000000`));
  const batches = Array.from({ length: 10 }, (_, index) => [{ tools: calls.slice(index * 20, index * 20 + 20) }]);
  const script = await model.script([...batches, [{ text: 'All ran.' }]], { sequential: true });
  await chat.open();
  await chat.send(script.prompt());
  await chat.waitUntilDone({ timeout: 180_000 });

  const lines = outline(await trimmedReply(chat, owui));
  expect(lines.map((line) => /call (\d+) prints/.exec(line)?.[1] ?? line)).toEqual([
    ...calls.map((_, index) => String(index)),
    'All ran.',
  ]);
  await liveAndReloaded(chat, () => poll(() => cardsOf(chat)).toEqual(calls.map(() => 'exec: green')));
});
