import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { barChart } from './chart.ts';
import { devices, type Tab } from './devices.ts';
import { type ChatTab, type Contender, type Exchange, interleave, test, uniqueWord, untilQuiet } from './fixtures.ts';
import { Ledger } from './ledger.ts';
import { MODELS } from './peers/install.ts';
import { type Row, report, resultsDir, rounds } from './results.ts';
import { CHAT_MEGABYTES, createChat } from './sample-chats.ts';
import { lookOutFor, timeInput } from './stopwatch.ts';

const REPLY = '#response-content-container';
const FINISH = 'finish ';

type Parts = { input: string; reply: string };
const IN_A_CHAT: Parts = { input: '#chat-input', reply: REPLY };
const IN_CONTROL_UI: Parts = { input: 'textarea[aria-label="Chat composer"]', reply: '.chat-text' };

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
  { name: 'Bare relay', model: MODELS.relay },
  { name: '/v1', model: MODELS.v1 },
];
const WITH_STATUSES = { name: 'Pipe with five statuses', model: MODELS.statuses, usage: 'Usage 4' };

const firstTexts: Row[] = [];
const shares: Row[] = [];

test.afterAll(() => {
  report('Enter to first text', firstTexts);
  report('Processor time until the first text', shares);
  const chart = barChart('Enter to first text, median in ms', firstTexts, ['Claw', 'Floor', '/v1', 'Control UI']);
  writeFileSync(join(resultsDir, 'first-text.svg'), chart);
});

for (const device of devices) {
  for (const megabytes of [undefined, ...CHAT_MEGABYTES]) {
    const size = megabytes === undefined ? 'first message' : `${megabytes} MB`;
    test(`turns: ${device.name}, ${size}`, async ({ openWebui, controlUi, wire, exchange, stack, browser }) => {
      const what = `${device.name}, ${size}`;
      const ledger = new Ledger(stack, await browser.newBrowserCDPSession());
      const timesFinish = megabytes === 14 && device.name === 'desktop';

      async function timeFirstText(name: string, tab: Tab, { input, reply }: Parts, { prompt, first }: Exchange) {
        await tab.page.locator(input).fill(prompt);
        await untilQuiet();
        const press = () => tab.page.keyboard.press('Enter');
        const time = () => timeInput(tab.page, 'keydown', press, { selector: reply, text: first });
        return tab.atDeviceSpeed(() => ledger.time(`${what}, ${name}`, time));
      }

      async function inOpenWebui({ name, model, usage }: (typeof IN_OPEN_WEBUI)[number]): Promise<Contender> {
        const tab = await openWebui(device);
        const id = megabytes === undefined ? undefined : await createChat(tab.owui, model, megabytes);
        await tab.chat.open({ model, id });
        return async () => {
          const said = await exchange();
          const firstText = await timeFirstText(name, tab, IN_A_CHAT, said);
          const finish = timesFinish && usage !== undefined && (await timeFinish(tab.page, said, usage));
          await said.finish();
          await tab.chat.waitUntilDone();
          if (!id) await startNewChat(tab, model);
          return { [name]: firstText, ...(finish !== false && { [FINISH + name]: finish }) };
        };
      }

      async function inControlUi(): Promise<Contender> {
        const tab = await controlUi(device);
        return async () => {
          const said = await exchange();
          const firstText = await timeFirstText('Control UI', tab, IN_CONTROL_UI, said);
          await said.finish();
          await tab.page.getByText(said.last).first().waitFor();
          if (megabytes === undefined) await tab.newSession();
          return { 'Control UI': firstText };
        };
      }

      const session = uniqueWord();
      const inGateway =
        (name: string, time: typeof wire.timeChatSend): Contender =>
        async () => {
          const said = await exchange();
          await untilQuiet();
          return { [name]: await time(`${time.name}-${megabytes === undefined ? uniqueWord() : session}`, said) };
        };

      const contenders = [inGateway('Gateway', wire.timeChatSend)];
      if (megabytes === 0) contenders.push(inGateway('Gateway by /v1', wire.timeCompletion));
      for (const entry of [...IN_OPEN_WEBUI, ...(timesFinish ? [WITH_STATUSES] : [])])
        contenders.push(await inOpenWebui(entry));
      if (!megabytes) contenders.push(await inControlUi());
      const samples = Object.entries(await interleave(rounds(megabytes ? 5 : 11), contenders));

      const { Claw, ...peers } = Object.fromEntries(samples.filter(([name]) => !name.startsWith(FINISH)));
      const Floor = peers['Instant Pipe'].map((time, round) => time + peers.Gateway[round]);
      firstTexts.push({ what, samples: { Claw, Floor, ...peers } });
      shares.push(...ledger.rows);
      const finishes = samples
        .filter(([name]) => name.startsWith(FINISH))
        .map(([name, times]) => [name.slice(FINISH.length), times]);
      if (timesFinish) report('Last text to finished reply', [{ what, samples: Object.fromEntries(finishes) }]);
    });
  }
}
