import { READY, test } from '../cli/command.ts';
import { askUser, colour } from '../prompts/cards.ts';
import { clawOf } from '../status/claw-page.ts';
import { expect } from '../support/index.ts';
import { nextRelease } from './next-release.ts';

// A cache would still have the old chunks.
test.use({ ownProfile: true });

test('an upgrade in mid-reply replaces the functions, keeps valves and state, and an open tab goes on', async ({
  chat,
  model,
  owui,
  claw,
  page,
  stack,
}) => {
  const script = await model.script([
    [{ text: 'Before' }, { gate: 'upgrade' }, { text: ' and after.' }, askUser(colour)],
    [{ text: 'Painted.' }],
  ]);
  await owui.setValves({ MAX_MODELS: 7 });
  await chat.open();
  await chat.send(script.prompt());
  await expect(chat.lastReplyBody).toContainText('Before');
  await chat.input.fill('A draft');
  const loads: string[] = [];
  page.on('load', () => loads.push(page.url()));

  await stack.stop('server');
  const next = claw.run(stack.server.env, { program: nextRelease(claw.home) });
  await next.shows(READY);
  const functions = await owui.request<{ content: string }[]>('GET', '/api/v1/functions/export');
  expect(functions.filter(({ content }) => content.includes('Written by the next one'))).toHaveLength(2);
  expect(await owui.valves()).toMatchObject({ MAX_MODELS: 7 });

  // The tab has not loaded the chunk with the cards, and the old one is gone.
  await script.release('upgrade');
  const question = page.getByRole('region', { name: 'The next question' });
  await question.getByRole('radio', { name: 'Blue' }).check();
  await question.getByRole('button', { name: 'Answer' }).click();
  await chat.waitUntilDone();
  await expect(chat.lastReplyBody).toContainText(/^\s*Before and after\..*Blue.*Painted\.\s*$/s);
  expect(await script.requests()).toHaveLength(2);

  await expect(clawOf(chat).button).toHaveCount(1);
  await clawOf(chat).open();
  await expect(clawOf(chat).section('Context')).toContainText('of 128,000 tokens');
  await expect(chat.input).toHaveText('A draft');
  expect(loads).toEqual([]);
});
