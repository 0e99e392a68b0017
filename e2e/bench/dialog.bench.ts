import { clawOf } from '../status/claw-page.ts';
import { devices } from './devices.ts';
import { type Contender, interleave, test, untilQuiet } from './fixtures.ts';
import { pageMeter } from './page-meter.ts';
import { MODELS } from './peers/install.ts';
import { type Row, report, rounds } from './results.ts';
import { CHAT_MEGABYTES, createChat } from './sample-chats.ts';
import { lookOutFor, timeInput } from './stopwatch.ts';

const NUMBERS = { selector: 'dialog[open] section[aria-label="Context"]', text: ' tokens' };
const SECTIONS = ['Context', 'Rate limits', 'Background', 'Subagents', 'In-process agents'];
const ALL_FRESH = {
  selector: SECTIONS.map((title) => `dialog[open] section[aria-label="${title}"][aria-busy="false"]`).join(),
  count: SECTIONS.length,
};

for (const device of devices) {
  test(`dialog: ${device.name}`, async ({ openWebui, controlUi, exchange }) => {
    async function afterATurn(model: string, megabytes: number) {
      const tab = await openWebui(device);
      await tab.chat.open({ id: await createChat(tab.owui, model, megabytes) });
      const { prompt, finish } = await exchange();
      await finish();
      await tab.chat.ask(prompt);
      return tab;
    }

    async function ours(megabytes: number): Promise<Contender> {
      const { page, atDeviceSpeed } = await afterATurn(MODELS.claw, megabytes);
      const claw = clawOf({ page });
      const spentOn = await pageMeter(page);
      return async () => {
        await untilQuiet();
        let [numbers, fresh] = [Number.NaN, Number.NaN];
        const spent = await atDeviceSpeed(async () => {
          const seen = await Promise.all([lookOutFor(page, NUMBERS, 'click'), lookOutFor(page, ALL_FRESH, 'click')]);
          return spentOn(async () => {
            await claw.button.click();
            const timings = await Promise.all(seen.map((wait) => wait()));
            [numbers, fresh] = timings.map(({ inputAt, shownAt }) => shownAt - inputAt);
          });
        });
        await claw.settled();
        await claw.close();
        const parts = Object.entries(spent).map(([part, time]) => [`${part} ${megabytes}`, time]);
        return { [`Claw ${megabytes}`]: numbers, [`Fresh ${megabytes}`]: fresh, ...Object.fromEntries(parts) };
      };
    }

    async function action(megabytes: number): Promise<Contender> {
      const { page, chat, atDeviceSpeed } = await afterATurn(MODELS.instant, megabytes);
      const press = () => chat.lastReply.getByRole('button', { name: 'dialog' }).click();
      return async () => {
        await untilQuiet();
        const time = await atDeviceSpeed(() =>
          timeInput(page, 'click', press, { selector: '[role="dialog"]', text: '7,807 tokens' }),
        );
        await Promise.all([
          page.waitForResponse('**/api/chat/actions/*'),
          page.getByRole('button', { name: 'Confirm' }).click(),
        ]);
        return { [`Action ${megabytes}`]: time };
      };
    }

    async function theirs(): Promise<Contender> {
      const { page, atDeviceSpeed, send } = await controlUi(device);
      const { prompt, finish } = await exchange();
      await finish();
      await send(prompt);
      const press = () => page.locator('.context-ring').click();
      return async () => {
        await untilQuiet();
        const time = await atDeviceSpeed(() =>
          timeInput(page, 'click', press, { selector: '.context-usage__popover' }),
        );
        await press();
        return { 'Control UI': time };
      };
    }

    const contenders = [await theirs()];
    for (const megabytes of CHAT_MEGABYTES) contenders.push(await ours(megabytes), await action(megabytes));
    const samples = await interleave(rounds(7), contenders);

    const rows = CHAT_MEGABYTES.map((megabytes): Row => {
      const [Claw, Action, fresh] = ['Claw', 'Action', 'Fresh'].map((name) => samples[`${name} ${megabytes}`]);
      const peers = { Action, ...(megabytes === 0 && { 'Control UI': samples['Control UI'] }) };
      return {
        what: `${device.name}, ${megabytes} MB`,
        samples: { Claw, ...peers, 'Claw, all sections fresh': fresh },
      };
    });
    report(`Click to dialog, ${device.name}`, rows);
    const parts = ['All', 'Script', 'Style', 'Layout'].map((part) => [part, samples[`${part} 0`]]);
    report(`The page's time until all is fresh, ${device.name}`, [
      { what: '0 MB', samples: Object.fromEntries(parts) },
    ]);
  });
}
