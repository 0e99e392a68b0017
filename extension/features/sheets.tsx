import type { VNode } from 'preact';
import { lazyChunk } from '../host/lazy-chunk.ts';
import { mount, styleSheet } from '../host/mount.tsx';
import { chatId } from '../host/page-state.ts';
import { StatusDialog } from '../status/dialog.tsx';
import statusCss from '../status/status.css?inline';
import { followHistory, type Layer, layers } from '../ui/layers.ts';
import sheetCss from '../ui/sheet.css?inline';
import { Sheet } from '../ui/sheet.tsx';

/** The drawer brings the Markdown renderer. */
const drawerChunk = lazyChunk(() => import('../drawer/drawer.tsx'));

function LayerSheet({ layer, depth }: { layer: Layer; depth: number }): VNode | null {
  if (layer.kind === 'status') return <StatusDialog depth={depth} />;
  const chunk = drawerChunk.loaded.value;
  if (!chunk || !chatId.value) return null;
  if (chunk !== 'failed') return <chunk.Drawer layer={layer} chatId={chatId.value} depth={depth} />;
  return (
    <Sheet title={layer.name} depth={depth}>
      <p class="body problem" role="alert">
        This part of Claw could not be loaded. Reload the page.
      </p>
    </Sheet>
  );
}

function Sheets(): VNode[] {
  return layers.value.map((layer, depth) => <LayerSheet key={layer} layer={layer} depth={depth} />);
}

/** The Status dialog, and the drawers on top of it. */
export function sheets(signal: AbortSignal): void {
  const host = mount(<Sheets />, signal, styleSheet(sheetCss + statusCss), drawerChunk.sheet);
  // Open WebUI's shortcuts listen on the document, and would act on the page behind.
  host.addEventListener('keydown', (event) => event.stopPropagation());
  document.body.append(host);
  followHistory(signal);
  drawerChunk.loadFor(layers, signal);
}
