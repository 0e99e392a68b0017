import { messageIdOf, messageOf, toolCardAt } from '../host/anchors.ts';
import { guarded } from '../host/guarded.ts';
import { chatId } from '../host/page-state.ts';
import { act } from '../live/socket.ts';
import { chat } from '../live/state.ts';
import { openLayer } from '../ui/layers.ts';
import { subagentNameOf } from '../ui/subagent-card.ts';

/** A sub-agent's card opens its drawer. A card whose sub-agent we do not know unfolds as any other does. */
export function cardLinks(signal: AbortSignal): void {
  let unfolding = false;
  function onPress(event: Event): void {
    if (unfolding || !(event.target instanceof Element) || !chat.value || !chatId.value) return;
    if (event instanceof KeyboardEvent && event.key !== 'Enter' && event.key !== ' ') return;
    const card = toolCardAt(event.target);
    const message = messageOf(event.target);
    const name = card && subagentNameOf(card.name);
    if (!card || !name || !message) return;
    event.preventDefault();
    event.stopPropagation();
    const { header, name: cardName, position } = card;
    void act({ name: 'find-subagent', chatId: chatId.value, messageId: messageIdOf(message), cardName, position })
      .catch(() => undefined)
      .then((key) => {
        if (key) return openLayer({ kind: 'subagent', key, name });
        unfolding = true;
        header.click();
        unfolding = false;
      });
  }
  for (const type of ['click', 'keydown']) document.addEventListener(type, guarded(onPress), { capture: true, signal });
}
