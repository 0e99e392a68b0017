import { batch, signal } from '@preact/signals';
import { pickerText } from './anchors.ts';
import { onPageChange } from './observe.ts';

export const token = signal<string | undefined>();
/** Undefined for a chat that is new or temporary, and on every other page. */
export const chatId = signal<string | undefined>();
export const picked = signal('');

/** Signing in and every navigation change the page, so one watcher sees them all. */
export function followPage(signal: AbortSignal): void {
  onPageChange(signal, () =>
    batch(() => {
      token.value = localStorage.getItem('token') ?? undefined;
      chatId.value = /^\/c\/([^/]+)/.exec(location.pathname)?.[1];
      picked.value = pickerText();
    }),
  );
}
