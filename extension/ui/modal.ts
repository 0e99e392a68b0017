/** Enough for a first frame, and for the first answers over a phone's link. */
const BLOCK_AFTER_MS = 250;

/** Makes the dialog that was opened last modal, if it is not yet. */
let blockLast = (): void => {};

function focused(root: DocumentOrShadowRoot): Element | null {
  const element = root.activeElement;
  return element?.shadowRoot ? (focused(element.shadowRoot) ?? element) : element;
}

function focus(element: Element | null): void {
  if (element instanceof HTMLElement) element.focus();
}

/**
 * Shows a dialog now, and makes it modal a moment later: `showModal` restyles the whole page behind it, which
 * takes longer than drawing the dialog. The returned function closes it, and gives the focus back.
 */
export function showThenBlock(dialog: HTMLDialogElement): () => void {
  // Later, it would come up over this one.
  blockLast();
  const opener = focused(document);
  dialog.open = true;
  dialog.focus();
  function block(): void {
    if (!dialog.open || dialog.matches(':modal')) return;
    const inside = focused(document);
    dialog.open = false;
    dialog.showModal();
    focus(dialog.contains(inside) ? inside : dialog);
  }
  blockLast = block;
  // Over a modal one it cannot wait: only another modal dialog can cover that, or take the focus from it.
  if (dialog.parentNode?.querySelector(':modal')) block();
  else setTimeout(block, BLOCK_AFTER_MS);
  return () => {
    dialog.close();
    focus(opener);
  };
}
