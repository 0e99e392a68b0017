import type { Automation } from '../gateway/automations.ts';
import type { Job } from '../gateway/jobs.ts';
import type { Spend } from '../gateway/usage.ts';
import type { InProcessAgent } from '../reply/agents.ts';
import { type ChatRecord, ChatRecords, type Shelf } from '../store/chat-records.ts';
import type { Database } from '../store/database.ts';
import { ensure, fact } from '../store/facts.ts';
import type { ContextView, SubagentState } from './views.ts';

/** By session key. */
export type SessionRecord = ChatRecord & ContextView;

/** By run id. */
export type TurnRecord = ChatRecord & { sessionKey: string; contextTokens: number };

/** By session key. */
export type SubagentRecord = ChatRecord & {
  state: SubagentState;
  /** Only the Gateway's own row sets this, so it proves where the sub-agent comes from. */
  parentKey?: string;
  label?: string;
  /** The first sentence of its task. */
  taskName?: string;
  /** Its card in the chat. */
  card?: { messageId: string; name: string; position: number };
  model?: string;
  runtime?: string;
  startedAt?: number;
  endedAt?: number;
  latest?: string;
  /** The provider's own words, the run's error, and the Gateway's summary of it. */
  cause?: string;
  error?: string;
  errorSummary?: string;
  removed?: boolean;
  /** All that is known of its cost once its session is gone. */
  lastRunSpend?: Spend;
  spend?: Spend & { until: number | undefined };
};

/** By call id. */
export type AgentRecord = ChatRecord & Pick<InProcessAgent, 'name' | 'state'> & { messageId: string };

/** By process id: what the agent's `exec` call said about a command that stayed in the background. */
export type CommandRecord = ChatRecord & { title: string | undefined; command: string };

export type Records = {
  all: ChatRecords;
  /** When this store began to see the Gateway's pushes. */
  since: number;
  sessions: Shelf<SessionRecord>;
  turns: Shelf<TurnRecord>;
  subagents: Shelf<SubagentRecord>;
  agents: Shelf<AgentRecord>;
  /** Long texts are kept apart from the lists that are read at every change. */
  subagentTasks: Shelf<ChatRecord & { task: string }>;
  agentTexts: Shelf<ChatRecord & Pick<InProcessAgent, 'task' | 'result'>>;
  jobs: Shelf<ChatRecord & Job>;
  commands: Shelf<CommandRecord>;
  automations: Shelf<ChatRecord & Automation & { state: 'running' | 'idle' }>;
  /** The sessions whose children from before `since` have been read in. */
  imports: Shelf<ChatRecord>;
  /** By user id. */
  thinking: Shelf<ChatRecord & { level: string }>;
};

const MOST_CHILDREN = 200;

export function openRecords(database: Database): Records {
  const all = new ChatRecords(database);
  return {
    all,
    since: ensure(fact<number>(database, 'chat-records-since'), Date.now),
    sessions: all.shelf('session', 50),
    turns: all.shelf('turn', 60),
    subagents: all.shelf('subagent', MOST_CHILDREN),
    agents: all.shelf('agent', MOST_CHILDREN),
    subagentTasks: all.shelf('subagent-task', MOST_CHILDREN),
    agentTexts: all.shelf('agent-text', MOST_CHILDREN),
    jobs: all.shelf('job', 200),
    commands: all.shelf('command', 200),
    automations: all.shelf('automation', 200),
    imports: all.shelf('import', 50),
    thinking: all.shelf('thinking', 1),
  };
}
