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
