import { LIMITS } from '../limits.ts';
import { hasFault } from '../openwebui/host.ts';
import { API_CHAT_PREFIX, isSavedChat } from '../openwebui/names.ts';
import type { TurnRequest } from '../openwebui/turn-request.ts';
import { emptyReply } from '../reply/reply.ts';
import type { ChatContext } from './context.ts';
import { type Seat, seatFor } from './guests.ts';
import type { SavedReply } from './live-reply.ts';
import { untilArrived } from './overtaking.ts';
import { sessionKeyFor } from './session-key.ts';
import { idFrom, TurnRefusal, turnOf } from './turn.ts';

/** What is settled about a turn before it is recorded. */
type Found = Seat & { ownerId: string; earlier?: object[] };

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
  return `owui-${idFrom(request.user.id, chatId, messageId, request.assistant_message_id ? request.task_id : '')}`;
}

/** What the two hosts have to be asked before a turn can be recorded. Throws a `TurnRefusal` if it may not run. */
export async function lookUp(context: ChatContext, request: TurnRequest): Promise<Found> {
  const { chatStore, host, messages } = context;
  const { chatId, messageId } = placeOf(request);
  const { user: sender, model } = request;
  const userId = sender.id;
  const withoutHost = (error: unknown): undefined => {
    if (!hasFault(error, 'absent', 'down', 'failed')) throw error;
  };
  const isSaved = isSavedChat(chatId);
  // In a chat that was shared to continue, the sender is not the owner.
  const ownerId =
    chatStore.sessionsOf(chatId)[0]?.ownerId ??
    (isSaved ? (await host.owners([chatId]).catch(withoutHost))?.[chatId] : undefined) ??
    userId;
  // Open WebUI takes the id of a temporary chat on trust.
  if (!isSaved && ownerId !== userId) throw new TurnRefusal("This temporary chat is another user's. Start a new one.");
  const chatOwner = ownerId === userId ? sender : await host.user(ownerId).catch(withoutHost);
  const found = { ...(await seatFor(context, { sender, chatOwner }, model)), ownerId };
  if (!isSaved) return found;
  const address = { chatId, ownerId, userId, messageId, taskId: request.task_id };
  const { parentId } = request.user_message;
  if (parentId) await untilArrived(context, { ...address, messageId: parentId });
  if (!request.assistant_message_id) return found;
  return {
    ...found,
    earlier: await messages
      .output(address)
      // Without them, a Stop or a restart would leave the message with the continuation alone.
      .catch((error: unknown) => (hasFault(error, 'absent') ? undefined : Promise.reject(error))),
  };
}

/** Gives a turn its session and records it. `open` are the chat's other replies that have work left. */
export function admit(
  context: ChatContext,
  request: TurnRequest,
  { agentId, guest, ...found }: Found,
  open: SavedReply[],
): SavedReply {
  const waiting = open.filter(({ run, userId }) => run === 'waiting' && userId === request.user.id).length;
  if (waiting >= LIMITS.queuedMessages)
    throw new TurnRefusal(
      `${waiting} of your messages are waiting in this chat already. Send this one again once they are answered.`,
    );
  const turn = turnOf(request, guest);
  const place = { ...placeOf(request), ...found, model: request.picked_model ?? request.model };
  const siblings = open.filter(
    (other) =>
      other.reply.state === 'running' && turn.userMessageId && other.turn?.userMessageId === turn.userMessageId,
  );
  const sideBySide = request.user_message.models.length > 1;
  const sessionKey = sessionKeyFor(
    context,
    turn,
    { ...place, agentId },
    sideBySide ? siblings.map((other) => other.sessionKey) : [],
    sideBySide,
  );
  const id = replyIdOf(request);
  context.chatStore.use(sessionKey, place.chatId, place.ownerId, isSavedChat(place.chatId), guest);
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
