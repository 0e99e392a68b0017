import { z } from 'zod';

export const PIPE_ID = 'openclaw';
export const HOST_FUNCTION_ID = 'openclaw_host';
/** The Pipe of the Python project that came before this one, whose sessions have the same keys as ours. */
export const ORIGINAL_PIPE_ID = 'openclaw_gateway';
export const SECRET_HEADER = 'X-Claw-Secret';
/** On the host function's answers: the internals of Open WebUI that it did not find. */
export const MISSING_HEADER = 'X-Claw-Missing';

/** How much of a conversation's end travels with a turn, for a session that has not seen it. */
export const HISTORY_CHARACTERS = 32_000;

/** As the Pipe lists it; Open WebUI puts the Pipe's id in front. */
export const DEFAULT_MODEL = { id: 'default', name: 'OpenClaw · Default' };
export const DEFAULT_MODEL_ID = `${PIPE_ID}.${DEFAULT_MODEL.id}`;

export const userSchema = z.object({ id: z.string(), name: z.string(), email: z.string(), role: z.string() });
export type User = z.infer<typeof userSchema>;

/** The access grant that lets every user see something. */
export const EVERYONE_READS = { principal_type: 'user', principal_id: '*', permission: 'read' };

/** Our own prefix, for the chat id of a request that has none. */
export const API_CHAT_PREFIX = 'api:';

export const isTemporaryChat = (chatId: string): boolean => chatId.startsWith('temporary:');
export const isChannel = (chatId: string): boolean => chatId.startsWith('channel:');

/** Temporary chats and channels have ids too, but no stored chat. */
export function isSavedChat(chatId: string): boolean {
  return chatId !== '' && !/^(temporary|local|channel|api):/.test(chatId);
}
