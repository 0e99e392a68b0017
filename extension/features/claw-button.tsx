import type { VNode } from 'preact';
import { chipsRow } from '../host/anchors.ts';
import { pickedModel } from '../host/models.ts';
import { mount, styleSheet } from '../host/mount.tsx';
import { observe } from '../host/observe.ts';
import { chat, page, prompts, promptsElsewhere, promptsHere } from '../live/state.ts';
import { percent, whole } from '../ui/format.ts';
import { Icon } from '../ui/icon.tsx';
import { openLayer } from '../ui/layers.ts';
import { shareUsed, toneOf } from '../ui/meter.tsx';
import css from './claw-button.css?inline';

const sheet = styleSheet(css);

function ClawButton(): VNode | null {
  if (!pickedModel.value || page.value?.composerButton === false) return null;
  const share = shareUsed(chat.value?.context);
  const running = chat.value?.running ?? 0;
  const news = [
    promptsHere.value.length > 0 && 'Waiting for you here',
    promptsElsewhere.value.length > 0 && 'Waiting for you in another chat',
    share !== undefined && `Context ${percent(share)} full`,
    running > 0 && `${whole(running)} running`,
  ];
  return (
    <button
      type="button"
      class="chip claw"
      aria-haspopup="dialog"
      title={news.filter(Boolean).join(', ') || undefined}
      onClick={() => openLayer({ kind: 'status' })}
    >
      <span class="ring">
        {share !== undefined && (
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <circle cx="12" cy="12" r="11" />
            <circle cx="12" cy="12" r="11" class={toneOf(share)} pathLength={1} stroke-dasharray={`${share} 1`} />
          </svg>
        )}
        <Icon name="claw" />
      </span>
      <span class="wide">Claw</span>
      {prompts.value.length > 0 && (
        <span class="count asking" aria-hidden="true">
          ?
        </span>
      )}
      {running > 0 && (
        <span class="count" aria-hidden="true">
          {whole(running)}
        </span>
      )}
    </button>
  );
}

export function clawButton(signal: AbortSignal): void {
  observe(
    () => [chipsRow()],
    signal,
    (row, mounted) => row.append(mount(<ClawButton />, mounted, sheet)),
  );
}
