import type { VNode } from 'preact';
import { copyButtons, messageOf } from '../host/anchors.ts';
import { isOurReply } from '../host/models.ts';
import { mount, styleSheet } from '../host/mount.tsx';
import { observe } from '../host/observe.ts';
import { Icon } from '../ui/icon.tsx';
import { openLayer } from '../ui/layers.ts';
import css from './toolbar-button.css?inline';

const sheet = styleSheet(css);

function ToolbarButton(): VNode {
  return (
    <button
      type="button"
      class="toolbar"
      aria-label="Claw status"
      aria-haspopup="dialog"
      title="Claw status"
      onClick={() => openLayer({ kind: 'status' })}
    >
      <Icon name="claw" />
    </button>
  );
}

export function toolbarButton(signal: AbortSignal): void {
  observe(
    () => copyButtons().filter((button) => isOurReply(messageOf(button))),
    signal,
    (copyButton, mounted) => copyButton.parentElement?.after(mount(<ToolbarButton />, mounted, sheet)),
  );
}
