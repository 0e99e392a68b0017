import { randomUUID } from 'node:crypto';
import { expect } from '@playwright/test';
import { addAutomation, exec, type Gateway } from '../support/agent-runs.ts';
import type { ModelHandle, ScriptHandle } from '../support/model.ts';
import type { OwuiHandle } from '../support/owui.ts';
import { type Counts, compare, type TranscriptRow } from './compare.ts';

export type Soak = {
  owui: OwuiHandle;
  model: ModelHandle;
  gateway: Gateway;
  /** Runs `work` between two faults. */
  whileHealthy<Result>(work: () => Promise<Result>): Promise<Result>;
  askedAgain: number;
  automationsRunning: number;
  /** Messages with another behind them, whose replies have not begun. */
  leadersUnheard: number;
};

const PATIENCE = { timeout: 180_000, intervals: [300] };

/** One user in one chat, through the requests that Open WebUI's page makes. */
export class ChatDriver {
  readonly #soak: Soak;
  #chatId = '';
  #prompts = 0;

  constructor(soak: Soak) {
    this.#soak = soak;
  }

  get #sessionKey(): string {
    return `agent:main:openwebui-${this.#soak.owui.account.id}-${this.#chatId}`;
  }

  async open(): Promise<void> {
    const chat = { title: 'Soak', history: { currentId: null, messages: {} } };
    this.#chatId = (await this.#soak.owui.request<{ id: string }>('POST', '/api/v1/chats/new', { chat })).id;
  }

  /** Sends `count` messages without waiting for replies between them, as two tabs can. */
  async send(count: number): Promise<void> {
    const { owui } = this.#soak;
    const sent: { marker: string; request: { id: string } }[] = [];
    if (count > 1) await this.#soak.whileHealthy(async () => this.#soak.leadersUnheard++);
    for (let left = count; left > 0; left--) {
      const script = await this.#script();
      const [userId, id] = [randomUUID(), randomUUID()];
      await expect(async () => {
        const branch = await owui.messages(this.#chatId);
        const parentId = (branch.find((message) => message.id === userId)?.parentId ?? branch.at(-1)?.id) || null;
        const user_message = { id: userId, parentId, role: 'user', content: script.prompt() };
        const request = {
          model: 'openclaw.default',
          stream: true,
          chat_id: this.#chatId,
          session_id: 'soak',
          id,
          user_message,
        };
        // A request that failed is made again, unless its reply shows that it got through.
        if (!branch.some((message) => message.id === id && (message.done || message.output?.length)))
          await owui.request('POST', '/api/chat/completions', request);
        sent.push({ marker: script.marker, request });
      }).toPass(PATIENCE);
    }
    if (count > 1) {
      await expect(async () => {
        const leader = (await owui.messages(this.#chatId)).find(({ id }) => id === sent[0]?.request.id);
        expect(leader?.done || leader?.output?.length).toBeTruthy();
      }).toPass(PATIENCE);
      this.#soak.leadersUnheard -= 1;
    }
    for (const { marker, request } of sent) await this.#untilAnswered(marker, request);
  }

  async remind(): Promise<void> {
    const { gateway, owui, whileHealthy } = this.#soak;
    const script = await this.#script();
    await whileHealthy(async () => {
      const automation = await addAutomation(gateway, this.#sessionKey, script.prompt());
      this.#soak.automationsRunning += 1;
      await automation.start();
      await expect.poll(async () => (await script.requests()).length, PATIENCE).toBeGreaterThan(0);
    });
    await expect(async () => {
      const last = (await owui.messages(this.#chatId)).at(-1);
      expect(last?.done && last.content.includes(script.name)).toBe(true);
    }).toPass(PATIENCE);
    this.#soak.automationsRunning -= 1;
  }

  async check(): Promise<Counts> {
    const { owui } = this.#soak;
    const all = Object.keys((await owui.chat(this.#chatId)).chat.history.messages).length;
    return compare(await this.#transcript(), await owui.messages(this.#chatId), all, this.#prompts);
  }

  async #transcript(): Promise<TranscriptRow[]> {
    const params = { sessionKey: this.#sessionKey, limit: 1000 };
    return (await this.#soak.gateway.request<{ messages: TranscriptRow[] }>('chat.history', params)).messages;
  }

  /** Its `name` is in each text of the answer. */
  async #script(): Promise<ScriptHandle & { name: string }> {
    this.#prompts += 1;
    const { model } = this.#soak;
    const name = randomUUID().slice(0, 8);
    const words = (start: string) => ({
      tokens: [`${start} ${name}`, ...[1, 2, 3, 4, 5].map((number) => ` w${number}`)],
      everyMs: 120,
    });
    const script = await model.script([[words('Start'), exec('echo step')], [words('End')]]);
    return { ...script, name };
  }

  /** If Open WebUI died between storing a message and passing it on, nobody has heard it, and its user asks again. */
  async #untilAnswered(marker: string, request: { id: string }): Promise<void> {
    const { owui, whileHealthy } = this.#soak;
    let unheard = 0;
    await expect(async () => {
      if ((await owui.chat(this.#chatId)).chat.history.messages[request.id]?.done) return;
      const { task_ids } = await owui.request<{ task_ids: string[] }>('GET', `/api/tasks/chat/${this.#chatId}`);
      const heard =
        task_ids.length > 0 ||
        (await whileHealthy(() => this.#transcript())).some(({ content }) => String(content).includes(marker));
      unheard = heard ? 0 : unheard + 1;
      if (unheard >= 15) {
        await owui.request('POST', '/api/chat/completions', request);
        unheard = 0;
        this.#soak.askedAgain += 1;
      }
      throw new Error(`No answer to ${marker} in chat ${this.#chatId}`);
    }).toPass(PATIENCE);
  }
}
