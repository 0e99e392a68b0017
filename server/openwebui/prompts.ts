import { z } from 'zod';
import type { Host } from './host.ts';
import { EVERYONE_READS } from './names.ts';

/** An entry of the `/` menu. `key` tells which prompt it is when `command` changes; `name` is its description. */
export type Prompt = { key: string; command: string; name: string; content: string };

/** A variable in a prompt, for which Open WebUI opens its input form. */
export function formField({ name, hint }: { name: string; hint: string }): string {
  return `{{${name.replace(/[^\w-]/g, '_')} | text:placeholder="${hint.replace(/[\s"\\{}]+/g, ' ').trim()}":required}}`;
}

/** Makes our prompts be exactly these, except where someone else's prompt has the command. */
export async function keepPrompts(host: Host, prompts: Prompt[]): Promise<void> {
  await host.call('keep_prompts', { prompts, access_grants: [EVERYONE_READS] }, z.unknown());
}
