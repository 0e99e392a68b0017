import type { User } from '../openwebui/names.ts';
import type { Valves } from './valves.ts';

/** Whether a list of ids and emails, as a valve holds it, names this user. */
export function isListed(user: Pick<User, 'id' | 'email'>, people: readonly string[]): boolean {
  return people.includes(user.id.toLowerCase()) || people.includes(user.email.toLowerCase());
}

export function isOwner(user: Omit<User, 'name'>, { OWNER_USERS }: Pick<Valves, 'OWNER_USERS'>): boolean {
  if (user.id === '' || !['admin', 'user'].includes(user.role)) return false;
  return OWNER_USERS.length > 0 ? isListed(user, OWNER_USERS) : user.role === 'admin';
}

/** The agent of their own that `USER_AGENTS` gives this user. */
export function agentOf(
  user: Pick<User, 'id' | 'email'>,
  { USER_AGENTS }: Pick<Valves, 'USER_AGENTS'>,
): string | undefined {
  return USER_AGENTS.find(({ person }) => isListed(user, [person]))?.agentId;
}

/** The command that makes this agent fit for guests. */
export const guestsCommand = (agentId: string, { GUEST_AGENT_ID }: Pick<Valves, 'GUEST_AGENT_ID'>): string =>
  agentId === GUEST_AGENT_ID ? 'claw-webui guests' : `claw-webui guests ${agentId}`;
