import { type Feed, onRecords } from './feed.ts';
import type { AgentRecord } from './records.ts';
import { type OwnChat, Refusal, type Sources } from './sources.ts';
import type { AgentView, Views } from './views.ts';

const MOST_LISTED = 40;

/** An in-process agent cannot outlive the reply that started it. */
function agentView({ chats }: Sources, chatId: string, { id, name, state, messageId }: AgentRecord): AgentView {
  const open = chats.running(chatId).some((run) => run.messageId === messageId && run.reply.state === 'running');
  const running = open && (state === 'running' || state === 'background');
  return { id, name, state: state === 'running' && !open ? 'cut-off' : state, running };
}

export const agentsOf = (sources: Sources, chatId: string): AgentView[] =>
  sources.records.agents.list(chatId).map((agent) => agentView(sources, chatId, agent));

export function watchAgents(sources: Sources, { chatId }: OwnChat, feed: Feed<Views['agents']>): void {
  const publish = (): void => {
    const agents = agentsOf(sources, chatId);
    feed.publish({ agents: agents.slice(0, MOST_LISTED), total: agents.length });
  };
  onRecords(sources, chatId, feed.signal, publish);
  publish();
}

export function watchAgent(sources: Sources, { chatId }: OwnChat, callId: string, feed: Feed<Views['agent']>): void {
  const publish = (): void => {
    const agent = sources.records.agents.get(chatId, callId);
    const texts = sources.records.agentTexts.get(chatId, callId);
    if (agent && texts) feed.publish({ ...agentView(sources, chatId, agent), task: texts.task, result: texts.result });
    else feed.fail(new Refusal('That is not an agent of this chat.'));
  };
  onRecords(sources, chatId, feed.signal, publish);
  publish();
}
