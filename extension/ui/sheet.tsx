import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { fault } from '../live/state.ts';
import { Icon } from './icon.tsx';
import { keepLayers, layers } from './layers.ts';
import { showThenBlock } from './modal.ts';

type Props = { title: string; depth: number; tools?: ComponentChildren; wide?: boolean; children: ComponentChildren };

/** A modal panel: at the side on a desktop, and over everything on a phone. */
export function Sheet({ title, depth, tools, wide, children }: Props): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const pressedOutside = useRef(false);
  const back = (): void => keepLayers(depth);
  const close = (): void => keepLayers(depth > 0 && layers.value[0]?.kind === 'status' ? 1 : 0);

  useLayoutEffect(() => (dialog.current ? showThenBlock(dialog.current) : undefined), []);

  return (
    <dialog
      ref={dialog}
      class={wide ? 'sheet roomy' : 'sheet'}
      aria-label={title}
      lang="en"
      tabIndex={-1}
      onClose={({ currentTarget }) => currentTarget.isConnected && back()}
      onKeyDown={({ key, currentTarget }) => key === 'Escape' && !currentTarget.matches(':modal') && back()}
      onPointerDown={({ target }) => {
        pressedOutside.current = target === dialog.current;
      }}
      onClick={({ target }) => pressedOutside.current && target === dialog.current && back()}
    >
      <div class="panel">
        <div class="bar">
          <button type="button" class={depth > 0 ? 'plain back' : 'plain back phone-only'} onClick={back}>
            <Icon name="back" />
            Back
          </button>
          <h2 dir="auto">{title}</h2>
          {tools}
          <button type="button" class="plain" aria-label="Close" onClick={close}>
            <Icon name="close" />
          </button>
        </div>
        <p class="stale" role="status">
          {fault.value && `Reconnecting, so this may be out of date. ${fault.value}`}
        </p>
        {children}
      </div>
    </dialog>
  );
}

export function ControlUiLink({ url }: { url: string | undefined }): VNode | null {
  if (!url) return null;
  const label = 'Open in the Control UI';
  return (
    <a class="plain" href={url} target="_blank" rel="noopener noreferrer" aria-label={label} title={label}>
      <Icon name="external" />
    </a>
  );
}
