import { ChatStore } from '../../../server/store/chats.ts';
import { Database } from '../../../server/store/database.ts';
import type { StackHandle } from '../../support/stack.ts';

export const sessionKey = (ownerId: string, chatId: string): string => `agent:main:openwebui-${ownerId}-${chatId}`;

/** Makes these chats known to our stopped server, as if each had had a turn and been read up to now. */
export function storeChats(stack: StackHandle, ownerId: string, chatIds: string[]): void {
  const database = Database.open(stack.server.stateDir);
  const store = new ChatStore(database);
  for (const chatId of chatIds) {
    store.use(sessionKey(ownerId, chatId), chatId, ownerId, true);
    store.markRead(sessionKey(ownerId, chatId), Date.now());
  }
  database.close();
}
