import { randomBytes } from 'node:crypto';
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { ChatPage } from '../support/chat-page.ts';
import { test as base } from '../support/index.ts';
import type { OwuiHandle } from '../support/owui.ts';
import { type Device, openTab, type Tab } from './devices.ts';
import { listenToGateway } from './peers/gateway.ts';
import { installPeers } from './peers/install.ts';

export type ChatTab = Tab & { chat: ChatPage; owui: OwuiHandle };

/** A message, and the scripted model's answer to it in two parts. The instant Pipe gives the same. */
export type Exchange = { prompt: string; first: string; last: string; finish(): Promise<void> };

type Fixtures = {
  wire: Awaited<ReturnType<typeof listenToGateway>>;
  /** Each has an account of its own, because Open WebUI sends a reply to all of a user's tabs. */
  openWebui(device: Device): Promise<ChatTab>;
  /** The Control UI, in a new session. */
  controlUi(device: Device): Promise<Tab & { newSession(): Promise<void>; send(text: string): Promise<void> }>;
  exchange(): Promise<Exchange>;
};

export const uniqueWord = () => randomBytes(4).toString('hex');

export const test = base.extend<Fixtures>({
  wire: async ({ stack }, use) => {
    const wire = await listenToGateway(stack.gateway);
    await use(wire);
    wire.stop();
  },
  openWebui: async ({ browser, stack, owui, wire }, use) => {
    const removePeers = await installPeers(owui, stack.gateway, wire.relayUrl);
    await owui.setValves({ AUTO_TITLE: true });
    const tabs: ChatTab[] = [];
    await use(async (device) => {
      const account = await owui.createUser('admin');
      const tab = await openTab(browser, device, stack.owui.url, account.token);
      const chat = new ChatPage(tab.page, () => tab.page.context().newPage());
      tabs.push({ ...tab, chat, owui: owui.as(account) });
      return tabs.at(-1) as ChatTab;
    });
    for (const tab of tabs) {
      await tab.page.context().close();
      await tab.owui.request('DELETE', '/api/v1/chats/');
    }
    await removePeers();
  },
  controlUi: async ({ browser, stack }, use) => {
    const tabs: Tab[] = [];
    await use(async (device) => {
      const tab = await openTab(browser, device, stack.gateway.url.replace(/^ws/, 'http'));
      tabs.push(tab);
      const newSession = async () => {
        await tab.page.goto(`/chat/main/bench/${uniqueWord()}#token=${stack.gateway.token}`);
        await tab.page.getByText('Type a message below').waitFor();
        await tab.page.getByText('Scripted Vision').first().waitFor();
        await untilQuiet();
      };
      const send = async (text: string) => {
        await tab.page.getByRole('textbox', { name: 'Chat composer' }).fill(text);
        await tab.page.getByRole('button', { name: 'Send message' }).click();
      };
      await newSession();
      return { ...tab, newSession, send };
    });
    for (const { page } of tabs) await page.context().close();
  },
  exchange: ({ model }, use) =>
    use(async () => {
      const word = uniqueWord();
      const [first, last] = [`pong${word}`, `pong${word}-end`];
      const script = await model.script([[{ text: first }, { gate: 'end' }, { text: ` ${last}` }]]);
      return { prompt: script.prompt(`ping${word}`), first, last, finish: () => script.release('end') };
    }),
});

const QUIET_MS = 200;
const LONGEST_SETTLING_MS = 20_000;

/** Waits for the work that follows a turn, which would otherwise count against the next contender. */
export async function untilQuiet(): Promise<void> {
  const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0) / cpus().length;
  for (let waited = 0; waited < LONGEST_SETTLING_MS; waited += QUIET_MS) {
    const before = idleMs();
    await sleep(QUIET_MS);
    if (idleMs() - before > 0.75 * QUIET_MS) return;
  }
}

export type Contender = () => Promise<Record<string, number>>;

/** Runs each contender once to warm up, then in turns that each start with another. Gives the samples by name. */
export async function interleave(rounds: number, contenders: Contender[]): Promise<Record<string, number[]>> {
  const samples: Record<string, number[]> = {};
  for (const contender of contenders) for (const name of Object.keys(await contender())) samples[name] = [];
  for (let round = 0; round < rounds; round++) {
    const first = round % contenders.length;
    for (const contender of [...contenders.slice(first), ...contenders.slice(0, first)])
      for (const [name, value] of Object.entries(await contender())) samples[name]?.push(value);
  }
  return samples;
}
