import { randomUUID } from 'node:crypto';
import type { OwuiHandle } from '../support/owui.ts';

export const CHAT_MEGABYTES = [0, 2, 14];

const sentence = 'The survey of the northern valley found older walls under the second field than anyone had mapped. ';
const PAGE = sentence.repeat(80);
const READS_PER_TURN = 3;
/** Open WebUI draws the newest messages only. They are short, so that sizes differ in data and not in drawing. */
const SHORT_TURNS = 4;

function outputOf(turn: number, reads: number, text: string): object[] {
  const calls = Array.from({ length: reads }, (_, index) => {
    const call = { call_id: `call${turn}x${index}`, status: 'completed' };
    return [
      { ...call, type: 'function_call', id: call.call_id, name: 'read', arguments: '{"path":"survey.txt"}' },
      { ...call, type: 'function_call_output', id: `out${call.call_id}`, output: [{ type: 'input_text', text: PAGE }] },
    ];
  });
  const said = { type: 'message', id: `m${turn}`, role: 'assistant', status: 'completed' };
  return [...calls.flat(), { ...said, content: [{ type: 'output_text', text }] }];
}

/** A saved chat of about that size, most of it tool results, as in a chat with an agent. */
export async function createChat(owui: OwuiHandle, model: string, megabytes: number): Promise<string> {
  const long = Math.round((megabytes * 2 ** 20) / ((READS_PER_TURN + 0.3) * PAGE.length));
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
    const text = sentence.repeat(turn <= long ? 5 : 1);
    const output = outputOf(turn, turn <= long ? READS_PER_TURN : 0, text);
    add({ role: 'user', content: `Tell me about field ${turn}.`, models: [model] }, false);
    add({ role: 'assistant', content: text, output, model, done: true }, turn === long + SHORT_TURNS);
  }
  // One emoji widens the whole chat's text in Python, and slows each read and write. Our usage line brings one anyway.
  const chat = { title: `🧱 ${megabytes} MB`, models: [model], history: { currentId, messages } };
  return (await owui.request<{ id: string }>('POST', '/api/v1/chats/new', { chat })).id;
}
