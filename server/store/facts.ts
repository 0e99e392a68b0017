import type { Database } from './database.ts';

export type Fact<Value> = { get(): Value | undefined; set(value: Value): void };

/** A single named value that outlives a restart: a key, a setting, the last known model list. */
export function fact<Value>(database: Database, name: string): Fact<Value> {
  return {
    get() {
      const row = database.get<{ value: string }>('SELECT value FROM facts WHERE name = ?', name);
      return row && (JSON.parse(row.value) as Value);
    },
    set(value) {
      database.run('INSERT OR REPLACE INTO facts VALUES (?, ?)', name, JSON.stringify(value));
    },
  };
}

/** The stored value, made on first use. */
export function ensure<Value>(stored: Fact<Value>, make: () => Value): Value {
  const known = stored.get();
  if (known !== undefined) return known;
  const made = make();
  stored.set(made);
  return made;
}
