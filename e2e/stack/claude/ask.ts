import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { Block, Message } from './session.ts';

type Delta = {
  content?: string;
  reasoning_content?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
};
type Chunk = { choices: { delta: Delta }[]; usage?: { prompt_tokens: number; completion_tokens: number } };

export type Model = { url: string; id: string };
export type Answer = { blocks: Block[]; usage: { input_tokens: number; output_tokens: number } };

const wordsOf = (block: Block): string => (block.type === 'text' ? block.text : JSON.stringify(block));

/** The scripted model counts its calls by assistant messages, and Claude Code stores each block as one of its own. */
function inOpenAiFormat(messages: Message[]): object[] {
  const calls = Map.groupBy(messages, (message) => message.id ?? message).values();
  return [...calls].map((parts) => ({
    role: parts[0]?.role === 'user' && Array.isArray(parts[0].content) ? 'tool' : parts[0]?.role,
    content: parts.flatMap(({ content }) => (Array.isArray(content) ? content.map(wordsOf) : content)).join('\n'),
  }));
}

/** One call of the scripted model. `stream` hears it as the events of Anthropic's API. */
export async function ask(model: Model, messages: Message[], stream: (event: object) => void): Promise<Answer> {
  const tools = [{ function: { name: 'Bash' } }];
  const body = JSON.stringify({ model: model.id, stream: true, tools, messages: inOpenAiFormat(messages) });
  const response = await fetch(`${model.url}/chat/completions`, { method: 'POST', body });
  if (!response.ok || !response.body) throw new Error(`API Error: ${response.status} ${await response.text()}`);

  const answer: Answer = { blocks: [], usage: { input_tokens: 0, output_tokens: 0 } };
  const { blocks } = answer;
  const tell = (type: string, fields: object = {}): void => stream({ type, index: blocks.length - 1, ...fields });
  function begin<Kind extends Block>(block: Kind, shown: Block = block): Kind {
    if (blocks.length > 0) tell('content_block_stop');
    blocks.push(block);
    tell('content_block_start', { content_block: shown });
    return block;
  }

  for await (const line of createInterface(Readable.from(response.body))) {
    if (!line.startsWith('data: {')) continue;
    const { choices, usage }: Chunk = JSON.parse(line.slice('data: '.length));
    if (usage) answer.usage = { input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens };
    const { content: text, reasoning_content: thinking, tool_calls = [] } = choices[0]?.delta ?? {};
    const last = blocks.at(-1);
    if (thinking) {
      (last?.type === 'thinking' ? last : begin({ type: 'thinking', thinking: String() })).thinking += thinking;
      tell('content_block_delta', { delta: { type: 'thinking_delta', thinking } });
    }
    if (text) {
      (last?.type === 'text' ? last : begin({ type: 'text', text: String() })).text += text;
      tell('content_block_delta', { delta: { type: 'text_delta', text } });
    }
    for (const { id, function: call } of tool_calls) {
      const use = { type: 'tool_use', id, name: call.name } as const;
      begin({ ...use, input: JSON.parse(call.arguments) }, { ...use, input: {} });
      tell('content_block_delta', { delta: { type: 'input_json_delta', partial_json: call.arguments } });
    }
  }
  if (blocks.length > 0) tell('content_block_stop');
  return answer;
}

export const textIn = (blocks: Block[]): string =>
  blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('');
