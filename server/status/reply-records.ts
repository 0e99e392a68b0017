import { inProcessAgentOf } from '../reply/agents.ts';
import { cardOf, SPAWN_TOOL, spawnOf } from '../reply/card.ts';
import { textField } from '../reply/json.ts';
import type { Reply, ToolPart } from '../reply/reply.ts';
import { changedTools, cut, isTool } from '../reply/tools.ts';
import { recordTask, updateChild } from './child-index.ts';
import type { Records } from './records.ts';
import type { ReplyChange } from './sources.ts';

const MOST_COMMAND_CHARACTERS = 4000;
const MOST_TITLE_CHARACTERS = 100;
const BACKGROUND_PROCESS = /\(session ([\w-]+)/;

/** Records what replies tell about a chat.  */
export function replyRecorder(records: Records): (change: ReplyChange) => void {
  const changedAmong = changedTools();
  return (change) => {
    const { chatId, reply } = change;
    for (const part of changedAmong(reply.parts)) {
      if (part.name === SPAWN_TOOL) recordSpawn(records, change, part);
      else if (part.name === 'exec') recordCommand(records, chatId, part);
      else recordAgent(records, change, part);
    }
    // Its in-process agents end with it.
    if (reply.state !== 'running') records.all.announce(chatId);
  };
}

function spawnCardsUpTo(reply: Reply, last: ToolPart): string[] {
  const spawns = reply.parts.filter(isTool).filter((tool) => tool.name === SPAWN_TOOL);
  return spawns.slice(0, spawns.indexOf(last) + 1).map((tool) => cardOf(tool).name);
}

function recordSpawn(records: Records, { chatId, messageId, reply }: ReplyChange, tool: ToolPart): void {
  const { childSessionKey: key, task } = spawnOf(tool);
  if (!key || (records.subagents.chatOf(key) ?? chatId) !== chatId) return;
  const { name } = cardOf(tool);
  const position = spawnCardsUpTo(reply, tool).filter((other) => other === name).length - 1;
  const known = records.subagents.get(chatId, key);
  updateChild(records, chatId, key, {
    card: { messageId, name, position },
    label: known?.label ?? textField(tool.args, 'label'),
    state: known?.state ?? (reply.state === 'running' ? 'running' : 'ended'),
  });
  recordTask(records, chatId, key, task);
}

function recordCommand(records: Records, chatId: string, { args, result }: ToolPart): void {
  const id = BACKGROUND_PROCESS.exec(result?.text ?? '')?.[1];
  const command = textField(args, 'command');
  if (!id || !command || records.commands.get(chatId, id)) return;
  const title = textField(args, 'title')?.trim();
  records.commands.put(chatId, {
    id,
    at: Date.now(),
    title: title && cut(title, MOST_TITLE_CHARACTERS),
    command: cut(command, MOST_COMMAND_CHARACTERS),
  });
}

function recordAgent(records: Records, { chatId, messageId }: ReplyChange, tool: ToolPart): void {
  const agent = inProcessAgentOf(tool);
  if (!agent) return;
  const { id, name, state, task, result } = agent;
  const at = records.agents.get(chatId, id)?.at ?? Date.now();
  records.agents.put(chatId, { id, at, name, state, messageId });
  records.agentTexts.put(chatId, { id, at, task, result });
}
