import { computed, effect, signal } from '@preact/signals';
import type { ChatView, PageView } from '../../server/routes/live-messages.ts';
import { hasOurModels } from '../host/models.ts';
import { chatId, token } from '../host/page-state.ts';
import { connect, connection, NOT_CONNECTED, watch } from './socket.ts';

export const page = signal<PageView | undefined>();
/** Undefined unless the open chat is the user's own, and has an OpenClaw session. */
export const chat = signal<ChatView | undefined>();

/** What waits for the user's answer, oldest first. */
export const prompts = computed(() => page.value?.prompts ?? []);
export const promptsHere = computed(() => prompts.value.filter((prompt) => prompt.chatId === chatId.value));
export const promptsElsewhere = computed(() => prompts.value.filter((prompt) => prompt.chatId !== chatId.value));

/** Why what is on screen may be out of date. */
export const fault = computed(() => (connection.value === 'lost' ? NOT_CONNECTED : page.value?.gatewayFault));

export function followServer(signal: AbortSignal): void {
  const stops = [
    effect(() => (token.value && hasOurModels.value ? connect(token.value) : undefined)),
    watch({ name: 'page' }, (message) => {
      page.value = message.type === 'view' ? (message.view as PageView) : undefined;
    }),
    effect(() => {
      chat.value = undefined;
      if (!chatId.value) return undefined;
      return watch({ name: 'chat', chatId: chatId.value }, (message) => {
        chat.value = message.type === 'view' ? (message.view as ChatView) : undefined;
      });
    }),
  ];
  for (const stop of stops) signal.addEventListener('abort', stop);
}
