import { z } from 'zod';
import { squash } from '../reply/text.ts';
import type { Host } from './host.ts';
import { type MessageAddress, where } from './messages.ts';

const divergedSchema = z.object({ content: z.string(), output: z.array(z.looseObject({})) }).nullable();
const messageSchema = z.object({ type: z.literal('message'), content: z.array(z.object({ text: z.string() })) });

const textIn = (item: object): string | undefined =>
  messageSchema
    .safeParse(item)
    .data?.content.map(({ text }) => text)
    .join('');

const wordsIn = (output: readonly object[]): string => squash(output.map((item) => textIn(item) ?? '').join(''));

/**
 * Most outlet filters change a message's `content`, but Open WebUI 0.12 draws only its `output`. Gives the output that
 * shows such a change, if there is one. `sent` is the output as we wrote it.
 */
export async function filteredOutput(
  host: Host,
  address: MessageAddress,
  sent: readonly object[],
): Promise<object[] | undefined> {
  const saved = await host.call('diverged_reply', where(address), divergedSchema);
  // A filter that changed the output itself has the last word.
  return saved && wordsIn(saved.output) === wordsIn(sent) ? withText(saved.output, saved.content) : undefined;
}

/** Cards keep their place, and so does text up to the first change. The rest of the text goes where the last stood. */
export function withText(output: readonly object[], text: string): object[] {
  const last = output.findLastIndex((item) => textIn(item) !== undefined);
  const saying = (item: object, said: string): object => ({ ...item, content: [{ type: 'output_text', text: said }] });
  if (last < 0)
    return [...output, saying({ type: 'message', id: 'outlet', role: 'assistant', status: 'completed' }, text)];
  let rest = text;
  let unchanged = true;
  return output.flatMap((item, index) => {
    const own = textIn(item)?.trim();
    if (own === undefined) return item;
    rest = rest.trimStart();
    if (index === last) return saying(item, rest);
    unchanged &&= rest.startsWith(own) && rest[own.length] === '\n';
    if (unchanged) rest = rest.slice(own.length);
    return unchanged ? item : [];
  });
}
