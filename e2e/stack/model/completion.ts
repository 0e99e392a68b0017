import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { CompletionRequest, ReceivedRequest, ToolCall } from './script.ts';

const tokensIn = (text: string): number => Math.ceil(text.length / 4);
const randomId = (): string => randomBytes(8).toString('hex');

/** One answer in OpenAI's chat-completions format, streamed or whole as the request asks. */
export class Completion {
  usage: { input?: number; output?: number } = {};
  readonly #id = `chatcmpl-${randomId()}`;
  readonly #request: ReceivedRequest;
  readonly #response: ServerResponse;
  readonly #message = { content: '', reasoning_content: '' };
  readonly #toolCalls: object[] = [];

  constructor(request: ReceivedRequest, response: ServerResponse) {
    this.#request = request;
    this.#response = response;
  }

  write(field: 'content' | 'reasoning_content', text: string): void {
    this.#message[field] += text;
    this.#stream({ [field]: text });
  }

  call(tool: ToolCall): void {
    const { name, args = {} } = offered(tool, this.#request.body);
    const call = {
      index: this.#toolCalls.length,
      id: tool.id ?? `call${randomId()}`,
      type: 'function',
      function: { name, arguments: JSON.stringify(args) },
    };
    this.#toolCalls.push(call);
    this.#stream({ tool_calls: [call] });
  }

  end(): void {
    const { body, text } = this.#request;
    const calledTools = this.#toolCalls.length > 0;
    const message = { role: 'assistant', ...this.#message, ...(calledTools && { tool_calls: this.#toolCalls }) };
    const finish_reason = calledTools ? 'tool_calls' : 'stop';
    const {
      input = tokensIn(text + JSON.stringify(body.tools ?? [])),
      output = tokensIn(message.content + message.reasoning_content + JSON.stringify(this.#toolCalls)),
    } = this.usage;
    const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
    if (body.stream) {
      this.#event({ choices: [{ index: 0, delta: {}, finish_reason }] });
      this.#event({ choices: [], usage });
      this.#response.end('data: [DONE]\n\n');
    } else {
      const choices = [{ index: 0, message, finish_reason }];
      sendJson(this.#response, 200, this.#envelope('chat.completion', { choices, usage }));
    }
  }

  #stream(delta: object): void {
    if (!this.#request.body.stream) return;
    this.#event({ choices: [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: null }] });
  }

  #event(fields: object): void {
    if (!this.#response.headersSent) this.#response.writeHead(200, { 'content-type': 'text/event-stream' });
    this.#response.write(`data: ${JSON.stringify(this.#envelope('chat.completion.chunk', fields))}\n\n`);
  }

  #envelope(object: string, fields: object): object {
    return { id: this.#id, object, created: Math.floor(Date.now() / 1000), model: this.#request.body.model, ...fields };
  }
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

/** OpenClaw offers most tools only through its `tool_call` tool. */
function offered(tool: ToolCall, request: CompletionRequest): ToolCall {
  const names = request.tools?.map((offer) => offer.function.name) ?? [];
  if (names.includes(tool.name) || !names.includes('tool_call')) return tool;
  return { name: 'tool_call', args: { id: tool.name, args: tool.args ?? {} } };
}
