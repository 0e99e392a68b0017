import type { ToolPart } from '../../reply/reply.ts';
import { changedTools } from '../../reply/tools.ts';
import type { LiveReply } from '../live-reply.ts';

/** Calls `look` once for each state of each tool call, for as long as the reply runs. It may change the reply. */
export function watchTools(live: LiveReply, look: (tool: ToolPart) => void): void {
  const changedAmong = changedTools();
  const lookAtChanged = (): void => {
    if (!live.ended) changedAmong(live.reply.parts).forEach(look);
  };
  live.on('change', lookAtChanged);
  lookAtChanged();
}
