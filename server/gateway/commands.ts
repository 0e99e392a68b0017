import { z } from 'zod';
import { lenient, maybeFlag, maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';

/** `name` is what is typed after the slash. */
export type Command = { name: string; description: string; requiredArguments: { name: string; hint: string }[] };

const commandSchema = z.object({
  name: z.string(),
  description: maybeText,
  scope: maybeText,
  textAliases: lenient(z.array(z.string())),
  args: z.array(z.object({ name: z.string(), description: maybeText, required: maybeFlag })).catch([]),
});

const commandsSchema = z.array(lenient(commandSchema)).transform((entries) =>
  entries.flatMap((entry): Command[] => {
    const name = (entry?.textAliases?.[0] ?? entry?.name ?? '').replace(/^\//, '');
    // A `native` command exists only in the menus of messaging apps.
    if (!entry || entry.scope === 'native' || !/^[\w:.-]+$/.test(name)) return [];
    const required = entry.args.filter((argument) => argument.required);
    const requiredArguments = required.map(({ name, description }) => ({ name, hint: description ?? name }));
    return [{ name, description: entry.description?.trim() ?? '', requiredArguments }];
  }),
);

const listSchema = z.object({ revision: maybeText, commands: commandsSchema });
const metadataSchema = z.union([listSchema, z.object({ unchanged: z.literal(true) })]);

/** Reads an agent's slash commands, by whichever method the Gateway offers. */
export function commandReader(link: Pick<GatewayLink, 'request' | 'offers'>): (agentId: string) => Promise<Command[]> {
  let last: (z.infer<typeof listSchema> & { agentId: string }) | undefined;
  return async (agentId) => {
    if (link.offers('commands.list'))
      return (await link.request('commands.list', { agentId, scope: 'text', includeArgs: true }, listSchema)).commands;
    const ifRevision = last?.agentId === agentId ? last.revision : undefined;
    const answer = await link.request('chat.metadata', { agentId, includeModels: false, ifRevision }, metadataSchema);
    if ('commands' in answer) last = { ...answer, agentId };
    return last?.commands ?? [];
  };
}
