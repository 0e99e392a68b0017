/** `text` is as the agent wrote it; `shownText` gives what a reader may see. */
export type TextPart = Readonly<{
  kind: 'text';
  id: string;
  text: string;
  /** Names the stream that this text came in. */
  segment?: string;
  /** Its line breaks were lost on the way. The transcript has them. */
  rough?: true;
  /** The model is starting this text again. It stays in view until something takes its place. */
  withdrawn?: true;
}>;

export type ReasoningPart = Readonly<{
  kind: 'reasoning';
  id: string;
  text: string;
  startedAt: number;
  endedAt: number;
}>;

export type ToolResult = Readonly<{
  text: string;
  /** `missing` and `interrupted` stand in for a result that never came. */
  outcome: 'ok' | 'failed' | 'missing' | 'interrupted';
  /** All that is known so far is that the tool has returned. */
  unread?: true;
}>;

export type ToolPart = Readonly<{
  kind: 'tool';
  id: string;
  name: string;
  args: unknown;
  /** The agent reached this tool through a dispatching tool. Both calls share the card. */
  wrapped?: true;
  /** What a running command has printed so far. */
  progress?: string;
  result?: ToolResult;
}>;

/** Our own words in a reply. `text` is plain text. */
export type NotePart = Readonly<{ kind: 'note'; id: string; text: string; url?: string }>;

export type CompactionPart = Readonly<{
  kind: 'compaction';
  id: string;
  state: 'running' | 'done' | 'failed' | 'skipped' | 'stopped';
  tokensBefore?: number;
  tokensAfter?: number;
}>;

/** A file from the agent, on its way from a name, through the Gateway's store, to a file in Open WebUI. */
export type MediaPart = Readonly<{
  kind: 'media';
  id: string;
  name: string;
  /** The path that the agent wrote after `MEDIA:`. */
  path?: string;
  /** Where the Gateway serves its stored copy. */
  storedAt?: string;
  file?: Readonly<{ id: string; mimeType: string; size: number }>;
  problem?: string;
}>;

export type Part = TextPart | ReasoningPart | ToolPart | NotePart | CompactionPart | MediaPart;

export type PlanStep = Readonly<{ text: string; status: 'pending' | 'in_progress' | 'completed' }>;

/** Of the last model call. `contextTokens` is how much of the window that call filled. */
export type Usage = Readonly<{ inputTokens: number; outputTokens: number; contextTokens: number }>;

export type Outcome = 'done' | 'stopped' | 'failed';

export type Reply = Readonly<{
  parts: readonly Part[];
  state: 'running' | Outcome;
  /** The id of the last part that an earlier run wrote, when another run continues the reply. */
  resumedAfter?: string;
  /** What the reply is waiting for, until anything else happens. */
  waiting?: string;
  plan?: readonly PlanStep[];
  /** Addresses of pages that are shown with the reply. */
  embeds?: readonly string[];
  usage?: Usage;
  /** The provider's own words for the last failed model call. */
  cause?: string;
  error?: string;
}>;

export const emptyReply: Reply = { parts: [], state: 'running' };

/** What happens in a run, whether it is heard live or read from the transcript. */
export type RunEvent =
  /** All of one segment of text so far. */
  | { type: 'text'; segment: string; all: string }
  | { type: 'more-text'; segment: string; text: string }
  | { type: 'preamble'; text: string }
  /** All of the run's text, most or all of which has been heard before. */
  | { type: 'whole-text'; all: string }
  /** The model starts its last text again. */
  | { type: 'withdraw' }
  /** One finished stretch of text. */
  | { type: 'paragraph'; text: string }
  /** All of the current block of reasoning so far. */
  | { type: 'reasoning'; text: string; at: number }
  | { type: 'tool-start'; id: string; parentId?: string; name: string; args: unknown; wrapped?: boolean }
  | { type: 'tool-progress'; id: string; parentId?: string; text: string }
  /** `text` is undefined when the Gateway left it out. */
  | { type: 'tool-result'; id?: string; parentId?: string; name?: string; text: string | undefined; failed: boolean }
  | { type: 'compaction'; part: CompactionPart }
  | { type: 'media'; part: MediaPart }
  | { type: 'note'; part: NotePart; afterId?: string }
  | { type: 'plan'; steps: readonly PlanStep[] }
  | { type: 'embed'; url: string }
  | { type: 'usage'; usage: Usage }
  | { type: 'waiting'; text: string | undefined }
  | { type: 'model-failure'; cause: string }
  /** The run was cut, and another will continue the reply. */
  | { type: 'interrupted' }
  | Ending;

/** `cut`: the run ended only because the Gateway restarts. */
export type Ending = { type: 'end'; outcome: Outcome; error?: string; cut?: boolean };
