import { gzipSync } from 'node:zlib';
import { clawOf } from './status/claw-page.ts';
import { exec } from './support/agent-runs.ts';
import { addFunction } from './support/functions.ts';
import { defaultAnswer, expect, test } from './support/index.ts';
import type { OwuiHandle } from './support/owui.ts';

const PRESET = { id: 'house-agent', base_model_id: 'openclaw.scripted/reasoner', name: 'House agent' };
const OTHER_PIPE = `
import asyncio
class Pipe:
    async def pipe(self, body):
        yield 'From another model.'
        if 'slowly' in body['messages'][-1]['content']:
            await asyncio.Event().wait()
`;

async function addOtherModels(owui: OwuiHandle) {
  const pipe = await addFunction(owui, 'other', OTHER_PIPE);
  await owui.request('POST', '/api/v1/models/create', { ...PRESET, params: {}, meta: {} });
  return {
    async [Symbol.asyncDispose]() {
      await owui.request('POST', '/api/v1/models/model/delete', { id: PRESET.id });
      await pipe[Symbol.asyncDispose]();
    },
  };
}

test('the script is small, revalidates, and shows real context use under a strict CSP', async ({
  chat,
  model,
  page,
  owui,
}) => {
  const script = await model.script([[{ text: 'Hi.' }, { usage: { input: 83_200, output: 5 } }]]);
  const claw = clawOf(chat);
  const loaded: Promise<Buffer>[] = [];
  page.on('response', (response) => response.url().includes('/claw/') && loaded.push(response.body()));
  // A page that a test has answered for does not count as local, and could not open its sockets.
  await page.context().grantPermissions(['local-network-access']);
  await page.route(/\/\?model=/, async (route) => {
    const response = await route.fetch();
    // Open WebUI's own page has inline scripts and styles.
    const policy = "default-src 'self' 'unsafe-inline' data: blob:";
    await route.fulfill({ response, headers: { ...response.headers(), 'content-security-policy': policy } });
  });

  await chat.open();
  await expect(claw.button).toBeVisible();
  const bytes = (await Promise.all(loaded)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThanOrEqual(30_000);
  await claw.open();
  await expect(claw.section('Context')).toContainText('no OpenClaw session yet');
  await claw.close();

  await chat.ask(script.prompt());
  await expect(claw.button).toHaveAttribute('title', 'Context 65% full');
  const firstFrame = await claw.toolbarButtons.evaluate(async (button: HTMLElement) => {
    button.click();
    await new Promise(requestAnimationFrame);
    return document.querySelector('body > claw-ui')?.shadowRoot?.querySelector('dialog[open]')?.textContent;
  });
  expect(firstFrame).toMatch(/Context83,200 of.*Rate limits.*Background.*Subagents.*In-process agents.*Cost/);
  await claw.settled();
  await expect(claw.section('Context')).toContainText('83,200 of 128,000 tokens');
  await expect(claw.section('Context').getByRole('meter').locator('div')).toHaveCSS(
    'background-color',
    'rgb(233, 145, 0)',
  );

  const entry = await fetch(`${owui.url}/claw/page.js`);
  expect(entry.headers.get('cache-control')).toBe('no-cache');
  const headers = { 'if-none-match': entry.headers.get('etag') ?? '' };
  expect((await fetch(entry.url, { headers })).status).toBe(304);
  const chunk = await fetch(`${owui.url}/claw/${/drawer-[\w-]+\.js/.exec(await entry.text())?.[0]}`);
  expect(chunk.headers.get('cache-control')).toContain('immutable');
  expect((await fetch(`${owui.url}/claw/missing.js`)).status).toBe(404);
});

test('it holds through sign-in and navigation in German, for our models and presets only', async ({
  chat,
  page,
  owui,
}) => {
  await using _models = await addOtherModels(owui);
  const claw = clawOf(chat);
  await page.context().clearCookies();
  await page.goto('/health');
  await page.evaluate(() => {
    localStorage.removeItem('token');
    localStorage.setItem('locale', 'de-DE');
  });
  await page.goto(`/?model=${PRESET.id}`);
  await page.locator('input[type="email"]').fill(owui.account.email);
  await page.locator('input[type="password"]').fill(owui.account.password);
  await page.keyboard.press('Enter');

  await expect(claw.thinking).toBeAttached();
  await expect(page.locator('#input-menu-button')).toHaveAttribute('aria-label', 'Mehr');
  await chat.ask('Hallo');
  await expect(claw.toolbarButtons).toHaveCount(1);

  await chat.pickModel('other');
  await expect(claw.button).toBeHidden();
  await chat.ask('Und du?');
  await expect(chat.lastReplyBody).toHaveText('From another model.');
  await expect(claw.toolbarButtons).toHaveCount(1);

  await chat.pickModel('OpenClaw · Default');
  await expect(claw.button).toBeVisible();
  await expect(claw.thinking).toHaveCount(0);
  await page.locator('a#sidebar-new-chat-button').dispatchEvent('click');
  await expect(chat.replies).toHaveCount(0);
  await page.goBack();
  await claw.toolbarButtons.dispatchEvent('click');
  await expect(claw.section('Context')).toContainText('of 128,000 tokens');
});

test('the composer button obeys its valve at once, and chat works without the script', async ({ chat, owui }) => {
  const claw = clawOf(chat);
  await chat.open();
  await expect(claw.button).toBeVisible();
  await owui.setValves({ COMPOSER_STATUS_BUTTON: false });
  await expect(claw.button).toBeHidden();

  await chat.blockScript();
  await chat.open();
  await chat.ask('Hello');
  await expect(chat.lastReplyBody).toHaveText(defaultAnswer);
  await expect(claw.toolbarButtons).toHaveCount(0);
});

test('Stop is announced, a message goes past a running reply, and other models are left alone', async ({
  chat,
  model,
  page,
  owui,
}) => {
  await using _models = await addOtherModels(owui);
  const stops: (string | undefined)[] = [];
  page.on('request', (request) => request.url().endsWith('/stop') && stops.push(request.headers()['x-claw-intent']));
  const held = () => model.script([[{ text: 'Working' }, { gate: 'hold' }, { text: ' on it.' }]]);
  const sendNow = page.getByRole('button', { name: 'Send now' });
  async function start() {
    const script = await held();
    await chat.send(script.prompt());
    await expect(chat.lastReplyBody).toHaveText('Working');
    return script;
  }
  await chat.open();
  await expect(clawOf(chat).button).toBeVisible();

  const first = await start();
  await chat.type('Second');
  await chat.type('Third');
  await expect(chat.userMessages).toHaveCount(3);
  await first.release('hold');
  await expect(chat.replies.first()).toContainText('Working on it.');
  await expect(chat.lastReplyBody).toContainText(/\w/);
  await chat.waitUntilDone();

  await owui.setValves({ AUTO_SEND_WHILE_RUNNING: false });
  await chat.open();
  const second = await start();
  await chat.type('By hand');
  await sendNow.click();
  await expect(chat.userMessages).toHaveCount(2);
  await second.release('hold');
  await expect(chat.replies.first()).toContainText('Working on it.');
  await chat.waitUntilDone();
  expect(stops).toEqual([]);

  await start();
  await chat.stop();
  await chat.waitUntilDone();
  await start();
  await chat.input.press('Escape');
  await chat.waitUntilDone();
  expect(stops).toEqual(['stop', 'stop']);

  await owui.setValves({ AUTO_SEND_WHILE_RUNNING: true });
  await chat.open({ model: 'other' });
  await chat.send('Answer slowly');
  await expect(chat.lastReplyBody).toHaveText('From another model.');
  await chat.type('Again, slowly');
  await Promise.all([page.waitForResponse('**/api/chat/completions'), sendNow.click()]);
  await expect(chat.lastReplyBody).toHaveText('From another model.');
  await chat.stop();
  expect(stops).toEqual(['stop', 'stop', undefined, undefined]);
});

test('with the queue off, Enter sends past a running reply', async ({ chat, model, page }) => {
  const script = await model.script([[{ text: 'Working' }, { gate: 'hold' }, { text: ' on it.' }]]);
  const stops: string[] = [];
  page.on('request', (request) => request.url().endsWith('/stop') && stops.push(request.url()));
  await page.route('**/api/v1/users/user/settings*', async (route) => {
    const settings = await (await route.fetch()).json();
    await route.fulfill({ json: { ...settings, ui: { ...settings.ui, enableMessageQueue: false } } });
  });
  await chat.open();
  await chat.send(script.prompt());
  await expect(chat.lastReplyBody).toHaveText('Working');
  await chat.send('Second');
  await script.release('hold');
  await expect(chat.replies.first()).toContainText('Working on it.');
  expect(stops).toEqual([]);
});

test("the thinking chip offers the model's levels, and remembers one per chat on every device", async ({
  chat,
  page,
  owui,
}) => {
  const claw = clawOf(chat);
  const sent: unknown[] = [];
  page.on(
    'request',
    (request) => request.url().endsWith('/chat/completions') && sent.push(request.postDataJSON().claw),
  );
  await chat.open({ model: 'openclaw.scripted/reasoner' });
  await expect(claw.thinking.locator('option')).toHaveText(['default', 'off', 'minimal', 'low', 'medium', 'high']);
  await claw.thinking.selectOption('high');
  await chat.ask('Think hard');
  await expect(claw.thinking).toHaveValue('high');

  const elsewhere = await chat.as(owui.account);
  await elsewhere.open({ id: await chat.id() });
  await expect(clawOf(elsewhere).thinking).toHaveValue('high');
  await clawOf(elsewhere).thinking.selectOption('low');
  await expect(claw.thinking).toHaveValue('low');
  await chat.ask('Less now');

  await page.locator('a#sidebar-new-chat-button').dispatchEvent('click');
  await expect(chat.replies).toHaveCount(0);
  await expect(claw.thinking).toHaveValue('default');
  await chat.ask('A new chat');
  expect(sent).toEqual([{ thinking: 'high' }, { thinking: 'low' }, undefined]);
});

test('Take control is a button in the reply, and above the composer while the reply runs', async ({
  chat,
  model,
  owui,
}) => {
  const url = 'https://view.example/control/1';
  const script = await model.script([[exec(`echo ${url}`)], [{ gate: 'wait' }, { text: 'Thanks.' }]]);
  const aboveComposer = chat.page.locator('claw-ui').getByRole('link', { name: 'Take control' });
  await owui.setValves({ CONTROL_LINK_PATTERN: String.raw`https://view\S+` });
  await chat.open();
  await chat.send(script.prompt());
  await expect(aboveComposer).toHaveAttribute('href', url);
  await expect(chat.lastReplyBody.getByRole('link', { name: 'Take control' })).toHaveCSS('border-radius', '999px');
  await script.release('wait');
  await expect(aboveComposer).toBeHidden();
});
