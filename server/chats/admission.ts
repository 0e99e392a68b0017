import { hasFault } from '../openwebui/host.ts';
import { API_CHAT_PREFIX, isSavedChat } from '../openwebui/names.ts';
import type { TurnRequest } from '../openwebui/turn-request.ts';
import { emptyReply } from '../reply/reply.ts';
import { isOwner } from '../settings/owners.ts';
import type { ChatContext } from './context.ts';
import type { SavedReply } from './live-reply.ts';
import { sessionKeyFor } from './session-key.ts';
import { idFrom, turnOf } from './turn.ts';

/** Why a turn may not run, in words for its sender. */
export function refusalOf({ valves }: ChatContext, { user, chat_id: chatId }: TurnRequest): string | undefined {
  if (chatId?.startsWith('channel:')) return 'OpenClaw does not answer in channels. Ask it in a chat.';
  if (isOwner(user, valves.current)) return undefined;
  return 'Only owners may use this OpenClaw agent, because it can run commands on its machine. An admin can name owners in the OWNER_USERS valve of the OpenClaw function.';
}

/** A request without a message to write into is an API call, and gets a chat of its own. */
function placeOf({ chat_id: chatId, message_id: messageId, task_id: taskId, task }: TurnRequest): {
  chatId: string;
  messageId: string;
} {
  return chatId && messageId && !task ? { chatId, messageId } : { chatId: API_CHAT_PREFIX + taskId, messageId: taskId };
}

/** The same for every request for one reply. Each Continue Response is a reply of its own. */
export function replyIdOf(request: TurnRequest): string {
  const { chatId, messageId } = placeOf(request);
  return `owui-${idFrom(chatId, messageId, request.assistant_message_id ? request.task_id : '')}`;
}

/** What Open WebUI has to be asked before a turn can be recorded. */
export async function lookUp(
  { chatStore, host, messages }: ChatContext,
  request: TurnRequest,
): Promise<{ ownerId: string; earlier?: object[] }> {
  const { chatId, messageId } = placeOf(request);
  const userId = request.user.id;
  if (!isSavedChat(chatId)) return { ownerId: userId };
  const withoutHost = (error: unknown): undefined => {
    if (!hasFault(error, 'absent', 'down', 'failed')) throw error;
  };
  // In a chat that was shared to continue, the sender is not the owner.
  const ownerId =
    chatStore.sessionsOf(chatId)[0]?.ownerId ?? (await host.owners([chatId]).catch(withoutHost))?.[chatId] ?? userId;
  if (!request.assistant_message_id) return { ownerId };
  return {
    ownerId,
    earlier: await messages
      .output({ chatId, ownerId, userId, messageId, taskId: request.task_id })
      // Without them, a Stop or a restart would leave the message with the continuation alone.
      .catch((error: unknown) => (hasFault(error, 'absent') ? undefined : Promise.reject(error))),
  };
}

/** Gives a turn its session and records it. `open` are the chat's other replies that have work left. */
export function admit(
  context: ChatContext,
  request: TurnRequest,
  found: { ownerId: string; earlier?: object[] },
  open: SavedReply[],
): SavedReply {
  const turn = turnOf(request);
  const place = { ...placeOf(request), ...found, model: request.picked_model ?? request.model };
  const siblings = open.filter(
    (other) =>
      other.reply.state === 'running' && turn.userMessageId && other.turn?.userMessageId === turn.userMessageId,
  );
  const sideBySide = request.user_message.models.length > 1;
  const sessionKey = sessionKeyFor(
    context,
    turn,
    place,
    sideBySide ? siblings.map((other) => other.sessionKey) : [],
    sideBySide,
  );
  const id = replyIdOf(request);
  context.chatStore.use(sessionKey, place.chatId, place.ownerId, isSavedChat(place.chatId));
  context.turns.add({
    ...place,
    id,
    sessionKey,
    userMessageId: turn.userMessageId ?? '',
    aboveId: request.user_message.parentId ?? null,
  });
  return {
    ...{ ...place, id, sessionKey, userId: turn.user.id, taskId: request.task_id },
    origin: 'user',
    turn,
    reply: emptyReply,
    runIds: [],
    run: 'waiting',
    message: 'placed',
  };
}
