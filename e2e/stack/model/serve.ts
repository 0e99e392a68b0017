import { createServer, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { listen, loopback } from '../ports.ts';
import { Completion, sendJson } from './completion.ts';
import type { CompletionRequest } from './script.ts';
import type { ScriptedModel } from './scripted-model.ts';

/** Serves the model as an OpenAI-compatible provider, and returns its base URL. */
export async function serveModel(model: ScriptedModel): Promise<string> {
  // Plain node:http, because a script can break the connection itself.
  const server = createServer(async (request, response) => {
    if (request.url !== '/v1/chat/completions') return sendJson(response, 404, errorBody('Not found'));
    try {
      await play(model, (await json(request)) as CompletionRequest, response);
    } catch (error) {
      console.error('The scripted model could not answer:', error);
      response.destroy();
    }
  });
  return `http://${loopback}:${await listen(server)}/v1`;
}

async function play(model: ScriptedModel, body: CompletionRequest, response: ServerResponse): Promise<void> {
  const { request, steps } = model.receive(body);
  const { script = '' } = request;
  const completion = new Completion(request, response);
  const onClose = (): void => {
    request.aborted = !response.writableEnded;
  };
  response.on('close', onClose);
  // Once its test is over, a script ends at once, so that its run does not hold up the next test.
  const isOver = (): boolean => request.aborted || (script !== '' && !model.has(script));

  async function write(field: 'content' | 'reasoning_content', tokens: string[], everyMs = 0): Promise<void> {
    for (const [index, token] of tokens.entries()) {
      if (index > 0 && everyMs > 0) await delay(everyMs);
      if (isOver()) return;
      completion.write(field, token);
    }
  }

  for (const step of steps) {
    if (isOver()) break;
    if ('text' in step) await write('content', [step.text]);
    else if ('tokens' in step) await write('content', step.tokens, step.everyMs);
    else if ('reasoning' in step) await write('reasoning_content', [step.reasoning].flat(), step.everyMs);
    else if ('tools' in step) for (const tool of step.tools) completion.call(tool);
    else if ('usage' in step) completion.usage = step.usage;
    else if ('gate' in step) {
      const gate = model.gate(script, step.gate);
      gate.reached.resolve();
      await gate.released.promise;
    } else if ('error' in step) {
      const { status, body = 'Scripted failure' } = step.error;
      return sendJson(response, status, typeof body === 'string' ? errorBody(body) : body);
    } else {
      response.off('close', onClose);
      return response.socket?.destroySoon();
    }
  }
  completion.end();
}

function errorBody(message: string): object {
  return { error: { message } };
}
