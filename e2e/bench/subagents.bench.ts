import { clawOf } from '../status/claw-page.ts';
import { addAutomation, announcement, spawn } from '../support/agent-runs.ts';
import { expect } from '../support/index.ts';
import type { ModelHandle } from '../support/model.ts';
import { sessionKeyOf } from '../support/saved.ts';
import { desktop, devices } from './devices.ts';
import { type Contender, interleave, test, uniqueWord, untilQuiet } from './fixtures.ts';
import { report, rounds } from './results.ts';
import { lookOutFor, timeInput } from './stopwatch.ts';

test.beforeEach(({ model }) => model.script([[{ text: 'Noted.' }]], { trigger: announcement }));

/** A prompt that starts one sub-agent. Each is opened once, so that no front end answers from a cache. */
async function delegation(model: ModelHandle) {
  const [name, words] = [`Helper ${uniqueWord()}`, `Found ${uniqueWord()}`];
  const child = await model.script([[{ text: words }, { tools: [{ name: 'read', args: { path: 'notes.txt' } }] }]]);
  const parent = await model.script([[spawn(child.prompt('Look.'), { label: name })], [{ text: 'On it.' }]]);
  return { name, words, prompt: parent.prompt() };
}

for (const device of devices) {
  test(`transcript: ${device.name}`, async ({ openWebui, controlUi, model }) => {
    const tab = await openWebui(device);
    const claw = clawOf(tab);
    const ours: Contender = async () => {
      const { name, words, prompt } = await delegation(model);
      await tab.chat.open();
      await tab.chat.ask(prompt);
      await expect(tab.chat.lastReplyBody).toContainText('Noted.');
      await claw.open();
      await claw.fold('Subagents').click();
      await untilQuiet();
      const press = () => claw.row('Subagents', name).getByRole('button').click();
      const sight = { selector: 'section[aria-label="Steps"]', text: words };
      return { Claw: await tab.atDeviceSpeed(() => timeInput(tab.page, 'click', press, sight)) };
    };

    const { page, atDeviceSpeed, newSession, send } = await controlUi(device);
    const theirs: Contender = async () => {
      const { name, words, prompt } = await delegation(model);
      await newSession();
      await send(prompt);
      await page.locator('.chat-text', { hasText: 'Noted.' }).waitFor();
      await page.keyboard.press('Control+Alt+Shift+K');
      const tasks = page.getByRole('region', { name: 'Tasks' });
      await tasks.getByRole('button', { name: 'Finished (1)' }).click();
      await untilQuiet();
      const press = () => tasks.getByText(name).first().click();
      const sight = { selector: 'p, .chat-text', text: words };
      return { 'Control UI': await atDeviceSpeed(() => timeInput(page, 'click', press, sight)) };
    };

    const samples = await interleave(rounds(5), [ours, theirs]);
    report(`Click to a sub-agent's transcript, ${device.name}`, [{ what: device.name, samples }]);
  });

  test(`step: ${device.name}`, async ({ openWebui, model, wire }) => {
    const { chat, page, atDeviceSpeed } = await openWebui(device);
    const words = Array.from({ length: rounds(15) }, uniqueWord);
    const child = await model.script([words.flatMap((word) => [{ gate: word }, { text: `${word} ` }])]);
    const parent = await model.script([[spawn(child.prompt(), { label: 'Talker' })], [{ text: 'On it.' }]]);
    await chat.open();
    await chat.ask(parent.prompt());
    await chat.toolCards.first().getByRole('button').click();
    await expect(clawOf({ page }).drawer('Talker')).toContainText('Working');

    const Claw: number[] = [];
    for (const word of words) {
      await untilQuiet();
      await atDeviceSpeed(async () => {
        const seen = await lookOutFor(page, { selector: 'section[aria-label="Steps"]', text: word });
        const [heardAt, { shownAt }] = await Promise.all([wire.heard(word), seen(), child.release(word)]);
        Claw.push(shownAt - heardAt);
      });
    }
    report(`A sub-agent's step to the drawer, ${device.name}`, [{ what: device.name, samples: { Claw } }]);
  });
}

test("an agent-started run's first text", async ({ openWebui, exchange, wire, gateway }) => {
  const { chat, page, owui } = await openWebui(desktop);
  await chat.open();
  await chat.ask('Hello');
  const sessionKey = await sessionKeyOf(chat, owui);
  const reminder: Contender = async () => {
    const { prompt, first, last, finish } = await exchange();
    const automation = await addAutomation(gateway, sessionKey, prompt);
    await untilQuiet();
    const seen = await lookOutFor(page, { selector: '#response-content-container', text: first });
    const [heardAt, { shownAt }] = await Promise.all([wire.heard(first), seen(), automation.start()]);
    await finish();
    await expect(chat.lastReplyBody).toContainText(last);
    await chat.waitUntilDone();
    return { Claw: shownAt - heardAt };
  };
  const samples = await interleave(rounds(7), [reminder]);
  report("The Gateway's event to an agent-started reply's first text", [{ what: 'desktop, new chat', samples }]);
});
