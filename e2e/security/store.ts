import { Database } from '../../server/store/database.ts';
import { fact } from '../../server/store/facts.ts';
import type { StackHandle } from '../support/stack.ts';

/** A value from the store of the stack's own server. */
export function storedFact<Value>(stack: StackHandle, name: string): Value {
  const database = Database.open(stack.server.stateDir);
  const value = fact<Value>(database, name).get();
  database.close();
  if (value === undefined) throw new Error(`The store has no ${name}`);
  return value;
}
