import { randomUUID } from 'node:crypto';
import { textOf } from '../reply/fold.ts';
import type { Reply } from '../reply/reply.ts';
import { startsWith } from '../reply/text.ts';
import { type Encoder, errorLine } from './stream-encoder.ts';

/** For a caller of Open WebUI's API, who expects OpenAI's chat completions: the text alone, streamed or whole. */
export function completionEncoder(model: string, stream: boolean): Encoder {
  const head = { id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model };
  const chunk = (delta: object, finish_reason: string | null): object => ({
    ...head,
    object: 'chat.completion.chunk',
    choices: [{ index: 0, delta, finish_reason }],
  });
  let sent = '';

  function streamed(reply: Reply): object[] {
    const text = textOf(reply);
    if (startsWith(sent, text)) return [];
    // Sent text cannot be taken back, so a retry that says something else follows it.
    const content = startsWith(text, sent)
      ? text.slice(sent.length)
      : `\n\n${text.slice(lastSharedParagraph(sent, text))}`;
    sent = text;
    return [chunk({ role: 'assistant', content }, null)];
  }

  return {
    repeat: () => [],
    next(reply) {
      const lines = stream ? streamed(reply) : [];
      if (reply.state === 'running') return lines;
      if (reply.error) return [...lines, errorLine(reply.error)];
      const { inputTokens: prompt_tokens = 0, outputTokens: completion_tokens = 0 } = reply.usage ?? {};
      const usage = { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens };
      if (stream) return [...lines, { ...chunk({}, 'stop'), usage }];
      const message = { role: 'assistant', content: textOf(reply) };
      return [{ ...head, object: 'chat.completion', choices: [{ index: 0, message, finish_reason: 'stop' }], usage }];
    },
  };
}

function lastSharedParagraph(before: string, after: string): number {
  let end = 0;
  for (const { index } of after.matchAll(/\n\n/g)) {
    if (!before.startsWith(after.slice(0, index + 2))) break;
    end = index + 2;
  }
  return end;
}
