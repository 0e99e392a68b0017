import { z } from 'zod';
import { type Host, hasFault } from './host.ts';
import type { TurnRequest } from './turn-request.ts';

const FILE_LIST = /<attached_files>\n(?:<file .*\/>\n)+<\/attached_files>\n\n/;
const MEMORIES = /^<memory_context>\n.*?<\/memory_context>$/ms;
/** Open WebUI appends all that it says about its tools, so the first such heading ends what people wrote. */
const TOOL_GUIDES = /^(?:<(?:available_skills|available_tools|attached_knowledge)>|MCP server ".*" instructions:)$/m;

type Prompts = Pick<TurnRequest, 'system' | 'history'> & { text: string };

/**
 * A request's texts as the filters left them. For a preset, whose capabilities are not ours to set, Open WebUI goes on
 * to add retrieved passages on every turn, and guides to tools that the agent cannot call.
 */
export function withoutAdditions(request: TurnRequest): Prompts {
  const { retrieved, base_user_prompt: baseText, base_system_prompt: baseSystem } = request;
  const blocks = request.newest.content.flatMap((block) => block.text ?? []);
  const [first = ''] = blocks;
  // The passages are put in front of every text block.
  const passages = retrieved && baseText && first.endsWith(baseText) ? first.slice(0, -baseText.length) : '';
  const texts = blocks.map((text) => (text.startsWith(passages) ? text.slice(passages.length) : text));
  const system = retrieved && request.system.startsWith(baseSystem) ? baseSystem : request.system;
  return {
    text: texts.map(withoutFileList).filter(Boolean).join('\n'),
    system: system.replace(MEMORIES, '').split(TOOL_GUIDES, 1).join('').trim(),
    history: request.history.map((message) => ({ ...message, text: withoutFileList(message.text) })),
  };
}

const withoutFileList = (text: string): string => text.replace(FILE_LIST, '');

/** Open WebUI's instructions for voice and its code interpreter have no marker, and admins can reword them. */
export function stockPrompts(host: Host): Promise<string[]> {
  return host.call('stock_prompts', {}, z.array(z.string())).catch((error: unknown) => {
    if (hasFault(error, 'absent')) return [];
    throw error;
  });
}

/** The longest goes first, because a reworded prompt may contain the built-in one. */
export function without(prompts: string[], text: string): string {
  const rest = prompts
    .toSorted((a, b) => b.length - a.length)
    .reduce((left, prompt) => left.replace(prompt.trim(), ''), text);
  return rest === text ? text : rest.trim();
}
