import type { Page } from '@playwright/test';

/** Something on screen: an element with this text, in the page or in the page script's shadow roots. */
export type Sight = { selector: string; text?: string; count?: number };

type Timing = { inputAt: number; shownAt: number };

/** Runs in the page. Times are on the wall clock, which all processes of a run share. */
function watch({ sight, input }: { sight: Sight; input: string }): { timing: Promise<Timing> } {
  const roots = [document, ...[...document.querySelectorAll('claw-ui')].flatMap((host) => host.shadowRoot ?? [])];
  const isShown = () => {
    const found = roots.flatMap((root) => [...root.querySelectorAll(sight.selector)]);
    const withText = found.filter((element) => element.textContent.includes(sight.text ?? ''));
    return withText.filter((element) => element.checkVisibility()).length >= (sight.count ?? 1);
  };
  if (isShown()) throw new Error(`${JSON.stringify(sight)} is on screen before its cause`);
  let inputAt = Number.NaN;
  const noteInput = (event: Event) => {
    inputAt = performance.timeOrigin + event.timeStamp;
  };
  addEventListener(input, noteInput, { capture: true, once: true });
  const timing = new Promise<Timing>((resolve) => {
    // A task that is posted from a frame's callback runs once that frame has been painted.
    const afterPaint = new MessageChannel();
    afterPaint.port1.onmessage = () => resolve({ inputAt, shownAt: performance.timeOrigin + performance.now() });
    // Looking at every frame would make the browser draw frames that it otherwise skips.
    const look = () => {
      if (!isShown()) return;
      changes.disconnect();
      afterPaint.port2.postMessage(null);
    };
    let frame = 0;
    const changes = new MutationObserver(() => {
      cancelAnimationFrame(frame);
      frame = requestAnimationFrame(look);
    });
    for (const root of roots)
      changes.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
  });
  return { timing };
}

/** Starts watching. The function that it returns waits for the first frame with the sight. */
export async function lookOutFor(page: Page, sight: Sight, input = 'none'): Promise<() => Promise<Timing>> {
  const handle = await page.evaluateHandle(watch, { sight, input });
  return async () => {
    const timing = handle.evaluate(({ timing }) => timing);
    const overdue = AbortSignal.timeout(90_000);
    const giveUp = new Promise<never>((_resolve, reject) => {
      overdue.onabort = () => reject(new Error(`${JSON.stringify(sight)} never came`));
    });
    return Promise.race([timing, giveUp]);
  };
}

/** Milliseconds from the input event that `act` causes to the first frame with the sight. */
export async function timeInput(page: Page, input: 'keydown' | 'click', act: () => Promise<void>, sight: Sight) {
  const seen = await lookOutFor(page, sight, input);
  await act();
  const { inputAt, shownAt } = await seen();
  return shownAt - inputAt;
}

export const now = (): number => performance.timeOrigin + performance.now();
