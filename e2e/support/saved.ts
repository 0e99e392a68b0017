import { expect } from '@playwright/test';
import { defaultAnswer } from '../stack/model/scripted-model.ts';
import type { ChatPage } from './chat-page.ts';
import { branchOf, type OwuiHandle, type SavedMessage } from './owui.ts';
import { poll } from './poll.ts';

type Blocks = { text: string }[];

/** A saved message in short: a line for each text, and `name → result` for each tool card. */
export function outline({ role, content, output = [], error }: SavedMessage): string[] {
  if (role === 'user') return [`user: ${content}`];
  const results = new Map(output.filter((item) => item.output).map((item) => [item.call_id, item.output as Blocks]));
  const lines = output.flatMap((item) => {
    if (item.type === 'message') return (item.content as Blocks).map((block) => block.text).join('');
    return item.type === 'function_call' ? `${item.name} → ${results.get(item.call_id)?.[0]?.text}` : [];
  });
  return error ? [...lines, `error: ${(error as { content: { message: string } }).content.message}`] : lines;
}

/** Waits until the chat's saved branch is finished and reads like this, with no other branch beside it. */
export async function expectSaved(owui: OwuiHandle, chatId: string, expected: unknown[][], timeout?: number) {
  const read = async () => {
    const chat = await owui.chat(chatId);
    const branch = branchOf(chat);
    const all = Object.keys(chat.chat.history.messages).length;
    const unfinished = branch.filter((message) => message.role === 'assistant' && !message.done).length;
    return { branch: branch.map(outline), unfinished, elsewhere: all - branch.length };
  };
  await poll(read, { timeout }).toEqual({ branch: expected, unfinished: 0, elsewhere: 0 });
}

export const anyUserMessage = [expect.stringMatching(/^user: /)];

/** A first message that no script answers, and its reply. */
export const greeting = [anyUserMessage, [defaultAnswer]];

export async function sessionKeyOf(chat: ChatPage, owui: OwuiHandle): Promise<string> {
  return `agent:main:openwebui-${owui.account.id}-${await chat.id()}`;
}

/** Runs the checks on the live page, and again after a reload. */
export async function liveAndReloaded(chat: ChatPage, check: () => Promise<void>): Promise<void> {
  await check();
  await chat.reload();
  await check();
}
