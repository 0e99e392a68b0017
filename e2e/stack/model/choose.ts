import { type CompletionRequest, type Message, type Script, textOf } from './script.ts';

// OpenClaw adds this after the user's message, and quotes other prompts in it, such as a sub-agent's task.
const runtimeContext = /<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?<<<END_OPENCLAW_INTERNAL_CONTEXT>>>/gs;

/** The script that the newest user message selects, and how many calls of the model have followed that message. */
export function choose(scripts: Script[], request: CompletionRequest): { script: Script; call: number } | undefined {
  const kind = request.tools?.length ? 'turns' : 'tasks';
  const candidates = scripts.filter((script) => (script.only ?? kind) === kind);
  let call = 0;
  for (const message of conversation(request).toReversed()) {
    if (message.role === 'assistant') call++;
    if (message.role !== 'user') continue;
    const text = textOf(message);
    const script = triggered(candidates, text) ?? lastMarked(candidates, text.replace(runtimeContext, ''));
    if (script) return { script, call };
  }
  return undefined;
}

/** The context that closes a request moves along with each call, so calls cannot be counted from it. */
function conversation({ messages }: CompletionRequest): Message[] {
  const last = messages.at(-1);
  return last && textOf(last).search(runtimeContext) === 0 ? messages.slice(0, -1) : messages;
}

function triggered(scripts: Script[], text: string): Script | undefined {
  return scripts.findLast(({ trigger }) => trigger && new RegExp(trigger.source, trigger.flags).test(text));
}

/** Messages that got no answer are joined to the next one, so a text can hold several markers. */
function lastMarked(scripts: Script[], text: string): Script | undefined {
  return scripts
    .filter(({ id }) => text.includes(id))
    .sort((a, b) => text.lastIndexOf(a.id) - text.lastIndexOf(b.id))
    .at(-1);
}
