import { subagentName } from './card.ts';
import { textField } from './json.ts';
import type { Reply, ToolPart } from './reply.ts';
import { isTool } from './tools.ts';

/** A Claude Code `Agent` call. It runs inside the parent's process, so the Gateway has no session for it. */
export type InProcessAgent = Readonly<{
  id: string;
  name: string;
  task: string;
  state: 'running' | 'background' | 'returned' | 'cut-off' | 'failed';
  result: string | undefined;
}>;

const isAgentCall = (tool: ToolPart): boolean => tool.name.toLowerCase() === 'agent';

function stateOf({ result }: ToolPart): InProcessAgent['state'] {
  if (!result) return 'running';
  if (result.outcome === 'ok') return result.text.startsWith('Async agent launched') ? 'background' : 'returned';
  return result.outcome === 'failed' ? 'failed' : 'cut-off';
}

export function inProcessAgentOf(tool: ToolPart): InProcessAgent | undefined {
  if (!isAgentCall(tool)) return undefined;
  const task = textField(tool.args, 'prompt') ?? '';
  const name = subagentName(textField(tool.args, 'description'), task);
  return { id: tool.id, name, task, state: stateOf(tool), result: tool.result?.text };
}

/** Why a reply that has said everything is still open. */
export function backgroundAgentsLine(reply: Reply): string | undefined {
  if (reply.state !== 'running') return undefined;
  const count = reply.parts.filter(
    (part) => isTool(part) && isAgentCall(part) && stateOf(part) === 'background',
  ).length;
  if (count === 0) return undefined;
  return count === 1 ? '1 agent is working in the background' : `${count} agents are working in the background`;
}
