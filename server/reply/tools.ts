import { append, replace, sharedStart } from './parts.ts';
import type { Part, RunEvent, ToolPart, ToolResult } from './reply.ts';

type ToolEvent = Extract<RunEvent, { type: 'tool-start' | 'tool-progress' | 'tool-result' }>;

export const MOST_RESULT_CHARACTERS = 8000;
const MOST_PROGRESS_CHARACTERS = 2000;

export const isTool = (part: Part): part is ToolPart => part.kind === 'tool';

const hasReturned = (tool: ToolPart): boolean => tool.result?.outcome === 'ok' || tool.result?.outcome === 'failed';

/** How much is known of a call's result. One gives way only to a better one. */
export function rankOfResult(tool: ToolPart): number {
  if (!hasReturned(tool)) return tool.result ? 1 : 0;
  return tool.result?.unread ? 2 : 3;
}

/** Gives a function that picks the calls whose state it has not been given before. A change leaves most parts the same. */
export function changedTools(): (parts: readonly Part[]) => ToolPart[] {
  const seen = new WeakSet<Part>();
  let before: readonly Part[] = [];
  return (parts) => {
    const rest = parts.slice(sharedStart(before, parts));
    const changed = rest.filter((part): part is ToolPart => isTool(part) && !seen.has(part));
    before = parts;
    for (const tool of changed) seen.add(tool);
    return changed;
  };
}

export function cut(text: string, most: number): string {
  // The copy lets go of a huge original, which a slice would keep in memory.
  return text.length <= most ? text : `${structuredClone(text.slice(0, most - 1)).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

function cardFor(parts: readonly Part[], event: ToolEvent): ToolPart | undefined {
  const tools = parts.filter(isTool);
  if (event.id === undefined) {
    const name = 'name' in event ? event.name : undefined;
    return tools.find((tool) => !tool.result && (!name || tool.name === name));
  }
  return tools.find((tool) => tool.id === event.id || (tool.wrapped && tool.id === event.parentId));
}

/** Keyed by call id, because the same event can arrive twice: live, and again from the transcript. */
export function withToolEvent(parts: readonly Part[], event: ToolEvent): readonly Part[] {
  const card = cardFor(parts, event);
  switch (event.type) {
    case 'tool-start': {
      const { id, name, args, wrapped } = event;
      const call = { name, args, ...(wrapped && { wrapped }) };
      if (card) return card.args === undefined ? replace(parts, { ...card, ...call }) : parts;
      return append(parts, { kind: 'tool', id, ...call });
    }
    case 'tool-progress':
      if (!card || hasReturned(card) || !event.text) return parts;
      return replace(parts, { ...card, progress: event.text.slice(-MOST_PROGRESS_CHARACTERS) });
    case 'tool-result': {
      const result: ToolResult = {
        text: cut(event.text ?? '', MOST_RESULT_CHARACTERS),
        outcome: event.failed ? 'failed' : 'ok',
        ...(event.text === undefined && { unread: true }),
      };
      if (card) {
        const returned = closed(card, result);
        // A wrapper's result comes second, and only packs up that of the tool it called.
        return rankOfResult(returned) > rankOfResult(card) ? replace(parts, returned) : parts;
      }
      const id = event.id ?? `call-${parts.length}`;
      return append(parts, { kind: 'tool', id, name: event.name ?? 'tool', args: undefined, result });
    }
  }
}

export function closeOpenTools(parts: readonly Part[], outcome: 'missing' | 'interrupted'): readonly Part[] {
  return parts.map((part) =>
    isTool(part) && !hasReturned(part)
      ? closed(part, { text: part.result?.text ?? part.progress ?? '', outcome })
      : part,
  );
}

function closed({ progress: _progress, ...tool }: ToolPart, result: ToolResult): ToolPart {
  return { ...tool, result };
}
