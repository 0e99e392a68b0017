import { computed, signal } from '@preact/signals';
import { chatId } from '../host/page-state.ts';
import { act } from '../live/socket.ts';

type Compaction = { running: boolean; problem?: string };

/** By chat, because one goes on when its dialog closes. */
const compactions = signal<Record<string, Compaction | undefined>>({});

export const compaction = computed(() => compactions.value[chatId.value ?? '']);

function record(id: string, state: Compaction | undefined): void {
  compactions.value = { ...compactions.value, [id]: state };
}

export async function compact(): Promise<void> {
  const id = chatId.value;
  if (!id || compaction.value?.running) return;
  record(id, { running: true });
  try {
    await act({ name: 'compact', chatId: id });
    record(id, { running: false });
  } catch (error) {
    record(id, { running: false, problem: (error as Error).message });
  }
}

export function forgetOutcome(): void {
  if (chatId.value && !compaction.value?.running) record(chatId.value, undefined);
}
