import { randomUUID } from 'node:crypto';
import type { OwuiHandle } from '../support/owui.ts';

export const CHAT_MEGABYTES = [0, 2, 14];

const sentence = 'The survey of the northern valley found older walls under the second field than anyone had mapped. ';
const LONG_REPLY = sentence.repeat(100);
/** Open WebUI draws the newest messages only. They are short, so that sizes differ in data and not in drawing. */
const SHORT_TURNS = 4;

/** A saved chat of about that size as Open WebUI stores it, where each reply is both `content` and `output`. */
export async function createChat(owui: OwuiHandle, model: string, megabytes: number): Promise<string> {
  const long = Math.round((megabytes * 2 ** 20) / (2 * LONG_REPLY.length));
  const messages: Record<string, object> = {};
  let currentId: string | null = null;
  let nextId = randomUUID();
  const add = (fields: object, isLast: boolean) => {
    const id = nextId;
    nextId = randomUUID();
    messages[id] = {
      id,
      parentId: currentId,
      childrenIds: isLast ? [] : [nextId],
      timestamp: 1_790_000_000,
      ...fields,
    };
    currentId = id;
  };
  for (let turn = 1; turn <= long + SHORT_TURNS; turn++) {
    const text = turn <= long ? LONG_REPLY : sentence;
    const item = { type: 'message', id: `m${turn}`, role: 'assistant', status: 'completed' };
    const output = [{ ...item, content: [{ type: 'output_text', text }] }];
    add({ role: 'user', content: `Tell me about field ${turn}.`, models: [model] }, false);
    add({ role: 'assistant', content: text, output, model, done: true }, turn === long + SHORT_TURNS);
  }
  const chat = { title: `${megabytes} MB`, models: [model], history: { currentId, messages } };
  return (await owui.request<{ id: string }>('POST', '/api/v1/chats/new', { chat })).id;
}
