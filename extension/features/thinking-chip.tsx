import { computed, effect, signal } from '@preact/signals';
import type { VNode } from 'preact';
import { chipsRow } from '../host/anchors.ts';
import { tapRequests } from '../host/fetch.ts';
import { report } from '../host/guarded.ts';
import { ourModel, pickedModel } from '../host/models.ts';
import { mount, styleSheet } from '../host/mount.tsx';
import { observe } from '../host/observe.ts';
import { chatId } from '../host/page-state.ts';
import { act, connection } from '../live/socket.ts';
import { chat, page } from '../live/state.ts';
import { Icon } from '../ui/icon.tsx';
import css from './thinking-chip.css?inline';

const sheet = styleSheet(css);

const DEFAULT = 'default';
const NEW_CHAT = '';

/** By chat: choices that the server does not have yet, because it takes one only for a chat with a session. */
const unsaved = signal<Record<string, string | undefined>>({});
const here = computed(() => chatId.value ?? NEW_CHAT);
const level = computed(() => unsaved.value[here.value] ?? chat.value?.thinking ?? DEFAULT);

function choose(chosen: string | undefined, id: string = here.value): void {
  unsaved.value = { ...unsaved.value, [id]: chosen };
}

const levelsOf = (model: string | undefined): string[] => {
  const levels = page.value?.thinkingLevels[model ?? ''] ?? [];
  return levels.length > 1 ? levels : [];
};

function ThinkingChip(): VNode | null {
  const levels = levelsOf(pickedModel.value);
  if (levels.length === 0) return null;
  const chosen = level.value;
  return (
    <label class={chosen === DEFAULT ? 'chip thinking' : 'chip thinking on'} title={`Thinking level: ${chosen}`}>
      <Icon name="bulb" />
      <span class="wide">{chosen === DEFAULT ? 'Thinking' : chosen}</span>
      <select aria-label="Thinking level" value={chosen} onChange={(event) => choose(event.currentTarget.value)}>
        {[...new Set([DEFAULT, ...levels, chosen])].map((option) => (
          <option key={option} value={option}>
            {option}
          </option>
        ))}
      </select>
    </label>
  );
}

export function thinkingChip(signal: AbortSignal): void {
  observe(
    () => [chipsRow()],
    signal,
    (row, mounted) => row.append(mount(<ThinkingChip />, mounted, sheet)),
  );

  let sentFromNewChat: string | undefined;
  tapRequests(signal, {
    method: 'POST',
    path: /^\/api\/chat\/completions$/,
    before(options) {
      sentFromNewChat = unsaved.value[NEW_CHAT];
      // The body can be megabytes, so it is not parsed unless there is something to add.
      if (level.value === DEFAULT || typeof options.body !== 'string') return undefined;
      const body = JSON.parse(options.body) as { model?: string };
      const model = ourModel(body.model);
      if (!model || (page.value && levelsOf(model).length === 0)) return undefined;
      return { ...options, body: JSON.stringify({ ...body, claw: { thinking: level.value } }) };
    },
    after(answer) {
      const id = (answer as { chat_id?: string } | null)?.chat_id;
      if (id && sentFromNewChat) choose(sentFromNewChat, id);
    },
  });

  const stops = [
    // The next new chat starts from the default again.
    chatId.subscribe((id) => id && choose(undefined, NEW_CHAT)),
    effect(() => {
      const id = here.value;
      const wanted = unsaved.value[id];
      if (!wanted || !chat.value || connection.value !== 'open') return;
      if (wanted === chat.value.thinking) choose(undefined, id);
      else act({ name: 'set-thinking', chatId: id, level: wanted }).catch(report);
    }),
  ];
  for (const stop of stops) signal.addEventListener('abort', stop);
}
