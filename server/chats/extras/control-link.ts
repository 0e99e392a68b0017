import type { ToolPart } from '../../reply/reply.ts';
import type { LiveValves, Pattern } from '../../settings/valves.ts';
import type { MarkStore } from '../../store/marks.ts';
import type { LiveReply } from '../live-reply.ts';
import { idFrom } from '../turn.ts';
import { watchTools } from './watch-tools.ts';

/** Nothing in it can end the Markdown link that it goes into. */
const PLAIN_ADDRESS = /^https?:\/\/[^\s\p{C}()[\]<>"`\\]+$/iu;

/** Output that is still coming, or was cut, can end in half an address. */
function wholeOutput({ result, progress = '' }: ToolPart): string {
  const text = result?.text ?? progress;
  if (result && !text.endsWith('…')) return text;
  return text.slice(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf(' '), 0));
}

function controlLinkIn(pattern: Pattern, tool: ToolPart): string | undefined {
  const output = wholeOutput(tool);
  const found = output && pattern.find(output);
  return found && PLAIN_ADDRESS.test(found) && URL.canParse(found) ? found : undefined;
}

/** Puts a Take control link under the card that printed it, once in a chat. */
export function offerControlLinks(valves: Pick<LiveValves, 'current'>, marks: MarkStore, live: LiveReply): void {
  watchTools(live, (tool) => {
    const pattern = valves.current.CONTROL_LINK_PATTERN;
    const url = pattern && controlLinkIn(pattern, tool);
    if (!url) return;
    // The address may be all that guards its page, so only its hash is remembered.
    const id = `link:${idFrom(url)}`;
    if (!marks.claim(live.saved, id)) return;
    live.apply({ type: 'note', part: { kind: 'note', id, text: 'Take control', url }, afterId: tool.id });
  });
}
