import { isSavedChat } from '../openwebui/names.ts';
import type { ChatContext } from './context.ts';
import { idFrom, type Turn } from './turn.ts';

type Place = { chatId: string; ownerId: string; messageId: string; model: string; agentId: string };

/** The session for a turn. `taken` are those of other replies to the same message, which run side by side with it. */
export function sessionKeyFor(
  context: ChatContext,
  turn: Turn,
  place: Place,
  taken: string[],
  sideBySide: boolean,
): string {
  const { chatId, ownerId, messageId, model, agentId } = place;
  const { chatStore } = context;
  const prefix = `agent:${agentId}:openwebui-${ownerId}-`.toLowerCase();
  // A temporary chat's id names its tab, in which one conversation can follow another.
  const name = isSavedChat(chatId) ? chatId : `temporary-${idFrom(chatId, turn.userMessageId ?? messageId)}`;
  // Guests and owners can be given one agent, but never share a session, with its permission mode and its memory.
  const fits = (key: string): boolean => !chatStore.session(key) || chatStore.isGuests(key) === turn.guest;
  const usual = prefix + name.toLowerCase();
  const base = fits(usual) ? usual : `${usual}-${turn.guest ? 'guest' : 'owner'}`;
  const known = turn.follows ? chatStore.sessionsOf(chatId).map((session) => session.key) : [];
  const preferred = [
    ...(sideBySide ? known.filter((key) => context.turns.latest(key)?.model === model) : []),
    (turn.follows && context.turns.ofMessage(chatId, turn.follows)?.sessionKey) || '',
    ...(isSavedChat(chatId) ? [] : known),
    base,
  ];
  const further = taken.map((_key, index) => `${base}-m${index + 1}`);
  return [...preferred, ...further].find((key) => key.startsWith(prefix) && fits(key) && !taken.includes(key)) ?? base;
}
