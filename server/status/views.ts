import type { Automation } from '../gateway/automations.ts';
import type { Job } from '../gateway/jobs.ts';
import type { PermissionMode } from '../gateway/permissions.ts';
import type { Decision } from '../gateway/prompts.ts';
import type { SessionRow } from '../gateway/session-row.ts';
import type { RateLimits, Spend } from '../gateway/usage.ts';
import type { Response } from '../prompts/inbox.ts';
import type { InProcessAgent } from '../reply/agents.ts';
import type { Card } from '../reply/card.ts';
import type { Question } from '../reply/questions.ts';
import type { Prompt } from '../store/prompts.ts';

export type { Automation, Card, Decision, PermissionMode, Question, RateLimits, Response, Spend };

export type PromptView = Prompt;

export type PageView = {
  /** What waits for this user, in all their chats. */
  prompts: PromptView[];
  owner: boolean;
  /** The remedy, while the Gateway is not connected. */
  gatewayFault: string | undefined;
  composerButton: boolean;
  autoSend: boolean;
  /** By Open WebUI's model id. */
  thinkingLevels: Record<string, string[]>;
};

export type ContextView = {
  used: number | undefined;
  window: number | undefined;
  model: string | undefined;
  goal: SessionRow['goal'];
  permissionMode?: string;
};

/** What an open chat shows without a click. It comes from our store alone. */
export type ChatView = {
  context: ContextView | undefined;
  running: number;
  thinking: string | undefined;
  takeControlUrl: string | undefined;
  /** More than one of its replies is open. */
  hasQueued: boolean;
  controlUiUrl: string | undefined;
};

/** `ended` is an end that nobody saw. */
export type SubagentState = 'running' | 'done' | 'failed' | 'stopped' | 'ended';

export type SubagentView = {
  key: string;
  name: string;
  state: SubagentState;
  startedAt: number | undefined;
  endedAt: number | undefined;
  latest: string | undefined;
  error: string | undefined;
  /** The sub-agent that spawned it, unless the chat did. */
  parent: { key: string; name: string } | undefined;
};

export type AgentView = Pick<InProcessAgent, 'id' | 'name' | 'state'> & { running: boolean };

export type JobView = Omit<Job, 'sessionKey' | 'processId'> & { name: string; step: string | undefined };

export type BackgroundItem =
  | { type: 'job'; running: boolean; job: JobView }
  | { type: 'automation'; running: boolean; automation: Automation }
  | { type: 'agent'; running: true; agent: AgentView };

export type BackgroundView = {
  items: BackgroundItem[];
  /** One of its sources has not answered yet. */
  pending: boolean;
  problems: string[];
  jobsUnavailable: boolean;
};

export type CostView = {
  chat: Spend;
  subagents: { key: string; name: string; spend: Spend | undefined }[];
  /** Context in use after each turn, oldest first. */
  turns: number[];
};

export type Step = { id: string } & (
  | { kind: 'prompt' | 'text' | 'reasoning' | 'note' | 'error'; text: string }
  | { kind: 'tool'; card: Card; childKey: string | undefined }
);

export type RunHead = SubagentView & {
  task: string | undefined;
  model: string | undefined;
  controlUiUrl: string | undefined;
  children: SubagentView[];
  /** Transcript entries that were not read. */
  leftOut: number;
  /** Its session was deleted. */
  removed: boolean;
  /** Its runtime stores nothing until the run ends. */
  storesAtEnd: boolean;
};

/** `steps` replace those from position `from` on, so that streaming text costs one step a message. */
export type RunView = { head: RunHead; from: number; steps: Step[] };

export type Views = {
  page: PageView;
  chat: ChatView;
  context: ContextView;
  limits: { limits: RateLimits | undefined };
  background: BackgroundView;
  subagents: { subagents: SubagentView[]; total: number; running: number };
  /** Watching it reads the sub-agents' latest replies, which then show in `subagents`. */
  previews: Record<string, never>;
  agents: { agents: AgentView[]; total: number };
  cost: CostView;
  agent: AgentView & Pick<InProcessAgent, 'task' | 'result'>;
  run: RunView;
};
