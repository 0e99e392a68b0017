import { clearInput, commandOfRow, composer, highlightedCommandRow, input } from '../host/anchors.ts';
import { guarded } from '../host/guarded.ts';
import { pickedModel } from '../host/models.ts';
import { chat } from '../live/state.ts';
import { compact } from '../status/compaction.ts';
import { openLayer } from '../ui/layers.ts';

const COMMANDS = ['/status', '/compact'];

/** The command that this event would make Open WebUI run: typed and sent, or picked from the `/` menu. */
function commandOf(event: Event, target: Element): string | undefined {
  if (event.type === 'click') return commandOfRow(target);
  const typed = input()?.textContent?.trim().toLowerCase();
  if (!(event instanceof KeyboardEvent)) return target.contains(composer()) ? typed : undefined;
  if (!input()?.contains(target) || event.shiftKey || event.isComposing) return undefined;
  const row = highlightedCommandRow();
  if (event.key === 'Enter' && COMMANDS.includes(typed ?? '')) return typed;
  return row && ['Enter', 'Tab'].includes(event.key) ? commandOfRow(row) : undefined;
}

/** Open WebUI answers `/status` and `/compact` itself, from what it knows. In our chats that is the wrong answer. */
export function slashCommands(signal: AbortSignal): void {
  function intercept(event: Event): void {
    const command = pickedModel.value && event.target instanceof Element ? commandOf(event, event.target) : undefined;
    if (!command || !COMMANDS.includes(command)) return;
    event.preventDefault();
    event.stopPropagation();
    clearInput();
    openLayer({ kind: 'status' });
    if (command === '/compact' && chat.value) void compact();
  }
  for (const type of ['keydown', 'submit', 'click']) {
    document.addEventListener(type, guarded(intercept), { capture: true, signal });
  }
}
