import { randomUUID } from 'node:crypto';
import type { OwuiHandle } from '../support/owui.ts';

/** Imports a chat whose replies came from `model` and whose picker shows `picked`, and gives its id. */
export async function importChat(
  owui: OwuiHandle,
  model: string,
  facts: string[],
  picked = 'openclaw.default',
): Promise<string> {
  const ids = facts.map(() => randomUUID());
  const messages = facts.map((fact, index) => ({
    ...{ id: ids[index], parentId: ids[index - 1] ?? null, childrenIds: ids.slice(index + 1, index + 2) },
    ...(index % 2 ? { role: 'assistant', model, done: true } : { role: 'user', models: [model] }),
    ...{ content: `fact-${fact}`, timestamp: 1_700_000_000 + index },
  }));
  const history = { currentId: ids.at(-1), messages: Object.fromEntries(messages.map((one) => [one.id, one])) };
  const chat = { title: 'Imported', models: [picked], history, messages };
  const [imported] = await owui.request<{ id: string }[]>('POST', '/api/v1/chats/import', { chats: [{ chat }] });
  return imported?.id ?? '';
}
