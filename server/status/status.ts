import { listen } from '../listen.ts';
import type { User } from '../openwebui/names.ts';
import type { ServerMessage } from '../routes/live-messages.ts';
import type { Database } from '../store/database.ts';
import { keepRecords } from './recorder.ts';
import { openRecords } from './records.ts';
import type { Sources } from './sources.ts';
import { Visitor as PageVisitor } from './visitor.ts';

export type StatusDependencies = Omit<Sources, 'records' | 'sessionReads' | 'lastLimits'> & { database: Database };
export type Visitor = Pick<PageVisitor, 'receive' | 'leave'>;

export type Status = {
  connect(user: User, send: (message: ServerMessage) => void): Visitor;
  close(): void;
};

/** All that the page script shows and does. */
export function createStatus({ database, ...dependencies }: StatusDependencies): Status {
  const sources: Sources = {
    ...dependencies,
    records: openRecords(database),
    sessionReads: new Map(),
    lastLimits: new Map(),
  };
  const { chats, valves } = sources;
  const visitors = new Set<PageVisitor>();
  const closed = new AbortController();
  const recheck = (chatId?: string): void => {
    for (const visitor of visitors) visitor.recheck(chatId);
  };

  keepRecords(sources, closed.signal);
  listen(closed.signal, valves, 'change', recheck);
  listen(closed.signal, chats, 'session', recheck);
  listen(closed.signal, chats, 'deleted', recheck);

  return {
    connect(user, send) {
      const visitor = new PageVisitor(sources, user, send);
      visitors.add(visitor);
      return {
        receive: (message) => visitor.receive(message),
        leave() {
          visitor.leave();
          visitors.delete(visitor);
        },
      };
    },
    close() {
      closed.abort();
      for (const visitor of visitors) visitor.leave();
    },
  };
}
