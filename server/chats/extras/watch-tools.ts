import type { ToolPart } from '../../reply/reply.ts';
import { isTool } from '../../reply/tools.ts';
import type { LiveReply } from '../live-reply.ts';

/** Calls `look` once for each state of each tool call, for as long as the reply runs. It may change the reply. */
export function watchTools(live: LiveReply, look: (tool: ToolPart) => void): void {
  const seen = new WeakSet<ToolPart>();
  const lookAtChanged = (): void => {
    for (const part of live.ended ? [] : live.reply.parts) {
      if (!isTool(part) || seen.has(part)) continue;
      seen.add(part);
      look(part);
    }
  };
  live.on('change', lookAtChanged);
  lookAtChanged();
}
