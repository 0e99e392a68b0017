import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import type { ChatPage } from '../support/chat-page.ts';
import { poll } from '../support/index.ts';
import type { OwuiHandle } from '../support/owui.ts';
import type { StackHandle } from '../support/stack.ts';

/** Left to itself, the Gateway puts a command in the background after ten seconds. */
export const exec = (command: string) => ({ name: 'exec', args: { command, yieldMs: 120_000 } });

/** A shell command that waits until the test opens it. */
export function latch(stack: StackHandle) {
  const flag = join(stack.gateway.workspace, `latch-${randomUUID()}`);
  return { wait: `until [ -e ${flag} ]; do sleep 0.1; done`, open: () => writeFileSync(flag, '') };
}

export const statusRow = (chat: ChatPage): Locator => chat.lastReply.getByLabel('Toggle status history');

/** The last reply once its status rows are saved, which is the last that is written to it. */
export async function trimmedReply(chat: ChatPage, owui: OwuiHandle) {
  const read = async () => (await owui.messages(await chat.id())).at(-1);
  await poll(async () => JSON.stringify((await read())?.statusHistory ?? [])).toContain('🧠');
  const reply = await read();
  if (!reply) throw new Error('The chat has no message');
  return { ...reply, rows: (reply.statusHistory as { description: string }[]).map((row) => row.description) };
}
