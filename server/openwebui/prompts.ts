import { z } from 'zod';
import type { Host } from './host.ts';

/** An entry of the `/` menu. `key` tells which prompt it is when `command` changes; `name` is its description. */
export type Prompt = { key: string; command: string; name: string; content: string };

const EVERYONE = [{ principal_type: 'user', principal_id: '*', permission: 'read' }];

/** A variable in a prompt, for which Open WebUI opens its input form. */
export function formField({ name, hint }: { name: string; hint: string }): string {
  return `{{${name.replace(/[^\w-]/g, '_')} | text:placeholder="${hint.replace(/[\s"\\{}]+/g, ' ').trim()}":required}}`;
}

/** Makes our prompts be exactly these, except where someone else's prompt has the command. */
export async function keepPrompts(host: Host, prompts: Prompt[]): Promise<void> {
  await host.call('keep_prompts', { prompts, access_grants: EVERYONE }, z.unknown());
}
