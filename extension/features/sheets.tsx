import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { guarded, report } from '../host/guarded.ts';
import { mount, styleSheet } from '../host/mount.tsx';
import { chatId } from '../host/page-state.ts';
import { StatusDialog } from '../status/dialog.tsx';
import statusCss from '../status/status.css?inline';
import { followHistory, type Layer, layers } from '../ui/layers.ts';
import sheetCss from '../ui/sheet.css?inline';
import { Sheet } from '../ui/sheet.tsx';

const drawerChunk = signal<typeof import('../drawer/drawer.tsx') | 'failed' | undefined>();
const drawerSheet = new CSSStyleSheet();

/** The drawer brings the Markdown renderer, which a page that never opens it need not load. */
async function loadDrawer(): Promise<void> {
  try {
    const chunk = await import('../drawer/drawer.tsx');
    drawerSheet.replaceSync(chunk.css);
    drawerChunk.value = chunk;
  } catch (error) {
    report(error);
    drawerChunk.value = 'failed';
  }
}

function LayerSheet({ layer, depth }: { layer: Layer; depth: number }): VNode | null {
  if (layer.kind === 'status') return <StatusDialog depth={depth} />;
  const chunk = drawerChunk.value;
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
  const host = mount(<Sheets />, signal, styleSheet(sheetCss + statusCss), drawerSheet);
  // Open WebUI's shortcuts listen on the document, and would act on the page behind.
  host.addEventListener('keydown', (event) => event.stopPropagation());
  document.body.append(host);
  followHistory(signal);
  const preload = guarded((open: readonly Layer[]) => {
    if (open.length > 0 && typeof drawerChunk.peek() !== 'object') void loadDrawer();
  });
  signal.addEventListener('abort', layers.subscribe(preload));
}
