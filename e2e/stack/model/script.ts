export type ToolCall = { name: string; args?: Record<string, unknown>; id?: string };

export type Step =
  | { text: string }
  | { tokens: string[]; everyMs?: number }
  | { reasoning: string | string[]; everyMs?: number }
  /** Called in parallel. A tool that the request does not offer directly goes through `tool_call`. */
  | { tools: ToolCall[] }
  /** An HTTP error. It has to come before any output of its call. */
  | { error: { status: number; body?: unknown } }
  /** Drops the connection. */
  | { broken: true }
  | { usage: { input?: number; output?: number } }
  /** Holds the call until the test releases this gate, which then stays open. */
  | { gate: string };

export type Script = {
  /** Also the marker that selects the script, unless it has a trigger. */
  id: string;
  /** One list of steps for each call of the model. */
  calls: Step[][];
  /** A regular expression that selects the script when a user message matches. */
  trigger?: { source: string; flags: string };
  /** A turn offers the model tools. A task, such as a title or a compaction, offers none. */
  only?: 'turns' | 'tasks';
  /** Each request takes the next call, retries included, whatever the conversation holds. */
  sequential?: boolean;
};

export type Message = {
  role: string;
  content?: string | { type: string; text?: string; image_url?: { url: string } }[] | null;
  [field: string]: unknown;
};

export type CompletionRequest = {
  model: string;
  messages: Message[];
  stream?: boolean;
  tools?: { function: { name: string } }[];
  [field: string]: unknown;
};

export type ReceivedRequest = {
  body: CompletionRequest;
  /** The text of all its messages. */
  text: string;
  /** The id of the script that answered. */
  script?: string;
  /** The caller hung up before the answer was complete. */
  aborted: boolean;
};

export type RequestFilter = { script?: string; containing?: string };

export function triggerOf(pattern: string | RegExp): Script['trigger'] {
  const { source, flags } = typeof pattern === 'string' ? new RegExp(RegExp.escape(pattern)) : pattern;
  return { source, flags };
}

export function textOf({ content }: Message): string {
  return Array.isArray(content) ? content.map((part) => part.text ?? '').join('\n') : (content ?? '');
}
