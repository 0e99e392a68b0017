import type { Page } from '@playwright/test';
import { clawOf } from '../status/claw-page.ts';
import { expect } from '../support/index.ts';
import { desktop } from './devices.ts';
import { type Contender, interleave, test, untilQuiet } from './fixtures.ts';
import { ourShare, pageMeter } from './page-meter.ts';
import { report, rounds } from './results.ts';

const TYPED = 'Could you look up the train times for Saturday morning and tell me which one to take?';
const TOKENS = Array.from({ length: 40 }, (_, index) => `word${index} and then some `);

test('page script: typing and streaming', async ({ openWebui, model }) => {
  async function contender(name: 'with' | 'without' | 'profiled'): Promise<Contender> {
    const withScript = name !== 'without';
    const { page, chat } = await openWebui(desktop);
    // All are routed, because routing switches the browser's cache off.
    await page.route('**/claw/page.js', (route) => (withScript ? route.continue() : route.abort()));
    const spentOn = await pageMeter(page);
    const meter = async (work: () => Promise<void>) => {
      await untilQuiet();
      return name === 'profiled' ? ourShare(page, work) : (await spentOn(work)).All;
    };
    await chat.open();
    await chat.ask('Hello');
    await expect(clawOf({ page }).button).toHaveCount(withScript ? 1 : 0);
    return async () => {
      const script = await model.script([
        [{ text: 'Well. ' }, { gate: 'go' }, { tokens: TOKENS, everyMs: 80 }, { gate: 'end' }],
      ]);
      await chat.input.focus();
      const typing = await meter(() => page.keyboard.type(TYPED, { delay: 20 }));
      await chat.send(script.prompt());
      await expect(chat.lastReplyBody).toContainText('Well.');
      const streaming = await meter(async () => {
        await script.release('go');
        await script.reached('end');
      });
      await script.release('end');
      await chat.waitUntilDone();
      return { [`typing ${name}`]: typing, [`streaming ${name}`]: streaming };
    };
  }
  const samples = await interleave(rounds(7), [await contender('with'), await contender('without')]);
  const shares = await interleave(rounds(3), [await contender('profiled')]);
  const rows = ['typing', 'streaming'].map((what) => ({
    what,
    samples: { 'With the script': samples[`${what} with`], Without: samples[`${what} without`] },
  }));
  report("The page's processor time", rows);
  const profiled = { Typing: shares['typing profiled'], Streaming: shares['streaming profiled'] };
  report("Our script's share of it", [{ what: 'In a profile', unit: '%', samples: profiled }]);
});

/** Scripts and styles that the page has loaded from this path, as they came over the wire. */
const kilobytesLoaded = (page: Page, path: string) =>
  page.evaluate((path) => {
    const resources = performance.getEntriesByType('resource') as PerformanceResourceTiming[];
    const code = resources.filter(({ name }) => name.includes(path) && /\.(js|css)($|\?)/.test(name));
    return code.reduce((sum, { transferSize }) => sum + transferSize, 0) / 1000;
  }, path);

test('page script: download', async ({ openWebui, controlUi }) => {
  const { page, chat } = await openWebui(desktop);
  const theirs = await controlUi(desktop);
  await page.addInitScript(() => performance.setResourceTimingBufferSize(5000));
  const rows = [];
  for (const what of ['first visit', 'later visits']) {
    await chat.open();
    await clawOf({ page }).button.waitFor();
    await untilQuiet();
    const [Claw, ui] = [await kilobytesLoaded(page, '/claw/'), await kilobytesLoaded(theirs.page, '/')];
    rows.push({ what, unit: 'KB', samples: { Claw: [Claw], 'Control UI': [ui] } });
    await theirs.newSession();
  }
  report('Code downloaded at load', rows);
});
