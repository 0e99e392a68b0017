import { expect, type Page } from '@playwright/test';
import { devices, type Tab } from './devices.ts';
import { type ChatTab, type Contender, type Exchange, interleave, test, uniqueWord, untilQuiet } from './fixtures.ts';
import { MODELS } from './peers/install.ts';
import { report, rounds } from './results.ts';
import { CHAT_MEGABYTES, createChat } from './sample-chats.ts';
import { lookOutFor, timeInput } from './stopwatch.ts';

const REPLY = '#response-content-container';

async function timeFirstText(tab: Tab, input: string, reply: string, { prompt, first }: Exchange): Promise<number> {
  await tab.page.locator(input).fill(prompt);
  await untilQuiet();
  const press = () => tab.page.keyboard.press('Enter');
  return tab.atDeviceSpeed(() => timeInput(tab.page, 'keydown', press, { selector: reply, text: first }));
}

/** From the frame with the last text to the one in which the reply has its toolbar and its usage line. */
async function timeFinish(page: Page, { last, finish }: Exchange, usage: string): Promise<number> {
  const message = `[id^="message-"]:has(${REPLY})`;
  const id = await page.locator(message).last().getAttribute('id');
  const seen = await Promise.all([
    lookOutFor(page, { selector: REPLY, text: last }),
    lookOutFor(page, { selector: `[id="${id}"]:has(.copy-response-button)`, text: usage }),
  ]);
  await finish();
  const [text, finished] = await Promise.all(seen.map((wait) => wait()));
  return finished.shownAt - text.shownAt;
}

async function startNewChat({ page, chat }: ChatTab, model: string): Promise<void> {
  await page.keyboard.press('Control+Shift+O');
  await chat.replies.waitFor({ state: 'detached' });
  await expect(page.locator('#model-selector-model-button')).toContainText(model === MODELS.claw ? 'OpenClaw' : model);
}

const IN_OPEN_WEBUI = [
  { name: 'Claw', model: MODELS.claw, usage: '🧠' },
  { name: 'Instant Pipe', model: MODELS.instant, usage: '' },
  { name: '/v1', model: MODELS.v1 },
];
const WITH_STATUSES = { name: 'Pipe with five statuses', model: MODELS.statuses, usage: 'Usage 4' };

for (const device of devices) {
  for (const megabytes of [undefined, ...CHAT_MEGABYTES]) {
    const size = megabytes === undefined ? 'first message' : `${megabytes} MB`;
    test(`turns: ${device.name}, ${size}`, async ({ openWebui, controlUi, wire, exchange }) => {
      const timesFinish = megabytes === 14 && device.name === 'desktop';

      async function inOpenWebui({ name, model, usage }: (typeof IN_OPEN_WEBUI)[number]): Promise<Contender> {
        const tab = await openWebui(device);
        const id = megabytes === undefined ? undefined : await createChat(tab.owui, model, megabytes);
        await tab.chat.open({ model, id });
        return async () => {
          const said = await exchange();
          const firstText = await timeFirstText(tab, '#chat-input', REPLY, said);
          const finish = timesFinish && usage !== undefined && (await timeFinish(tab.page, said, usage));
          await said.finish();
          await tab.chat.waitUntilDone();
          if (!id) await startNewChat(tab, model);
          return { [name]: firstText, ...(finish !== false && { [`finish ${name}`]: finish }) };
        };
      }

      async function inControlUi(): Promise<Contender> {
        const tab = await controlUi(device);
        return async () => {
          const said = await exchange();
          const firstText = await timeFirstText(tab, 'textarea[aria-label="Chat composer"]', '.chat-text', said);
          await said.finish();
          await tab.page.getByText(said.last).first().waitFor();
          if (megabytes === undefined) await tab.newSession();
          return { 'Control UI': firstText };
        };
      }

      const session = uniqueWord();
      const gatewayAlone: Contender = async () => {
        const { prompt, first, finish } = await exchange();
        await untilQuiet();
        const key = `agent:main:bench-${megabytes === undefined ? uniqueWord() : session}`;
        return { Gateway: await wire.timeTurn(key, prompt, first, finish) };
      };

      const contenders = [gatewayAlone];
      for (const entry of [...IN_OPEN_WEBUI, ...(timesFinish ? [WITH_STATUSES] : [])])
        contenders.push(await inOpenWebui(entry));
      if (!megabytes) contenders.push(await inControlUi());
      const samples = await interleave(rounds(megabytes ? 5 : 9), contenders);

      const { Claw, '/v1': v1, 'Control UI': ui, 'Instant Pipe': pipe, Gateway } = samples;
      const Floor = pipe.map((time, round) => time + Gateway[round]);
      const firstText = { Claw, Floor, '/v1': v1, ...(ui && { 'Control UI': ui }), 'Instant Pipe': pipe, Gateway };
      report(`Enter to first text, ${device.name}, ${size}`, [{ what: `${device.name}, ${size}`, samples: firstText }]);
      if (!timesFinish) return;
      const finishes = Object.entries(samples).flatMap(([name, times]) =>
        name.startsWith('finish ') ? [[name.replace('finish ', ''), times]] : [],
      );
      report('Last text to finished reply', [
        { what: `${device.name}, ${size}`, samples: Object.fromEntries(finishes) },
      ]);
    });
  }
}
