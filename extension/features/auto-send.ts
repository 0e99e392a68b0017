import { effect } from '@preact/signals';
import { nextSendNowButton, runningReplies } from '../host/anchors.ts';
import { guarded } from '../host/guarded.ts';
import { isOurReply, pickedModel } from '../host/models.ts';
import { onPageChange } from '../host/observe.ts';
import { page, promptsHere } from '../live/state.ts';

const PRESS_AGAIN_MS = 100;

/** Presses Send now for a message that Open WebUI has queued behind a reply of ours. */
export function autoSend(signal: AbortSignal): void {
  let again: ReturnType<typeof setTimeout> | undefined;
  function press(): void {
    clearTimeout(again);
    // The reply cannot end before its question is answered.
    const wanted = page.value?.autoSend || promptsHere.value.some(({ kind }) => kind === 'question');
    const button = wanted && pickedModel.value ? nextSendNowButton() : undefined;
    const running = button ? runningReplies() : [];
    if (signal.aborted || running.length === 0 || !running.every(isOurReply)) return;
    button?.click();
    // Open WebUI ignores a press while it sends the message before, and shows no sign when it is ready again.
    again = setTimeout(guarded(press), PRESS_AGAIN_MS);
  }
  onPageChange(signal, press);
  // The valve or the question can arrive after the message was queued.
  signal.addEventListener('abort', effect(guarded(press)));
}
