import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite';
import { migrate, requireUsable } from './migrate.ts';
import { MIGRATIONS } from './schema.ts';

/** One SQLite file. `schema.ts` has its tables, and each table's module owns its queries. */
export class Database {
  readonly #sqlite: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();

  static open(stateDir: string, migrations = MIGRATIONS): Database {
    mkdirSync(stateDir, { recursive: true, mode: 0o700 });
    const path = join(stateDir, 'claw.sqlite');
    if (existsSync(path)) requireUsable(path, migrations);
    const sqlite = new DatabaseSync(path, { timeout: 5000 });
    // Before the write-ahead log exists, which copies this mode.
    chmodSync(path, 0o600);
    return new Database(sqlite, migrations);
  }

  constructor(sqlite = new DatabaseSync(':memory:'), migrations = MIGRATIONS) {
    this.#sqlite = sqlite;
    // With foreign keys on, a migration that rebuilds a table would delete the rows that refer to it.
    sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = OFF');
    migrate(sqlite, migrations);
    sqlite.exec('PRAGMA foreign_keys = ON');
  }

  run(sql: string, ...values: SQLInputValue[]): void {
    this.#prepared(sql).run(...values);
  }

  get<Row>(sql: string, ...values: SQLInputValue[]): Row | undefined {
    return this.#prepared(sql).get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: SQLInputValue[]): Row[] {
    return this.#prepared(sql).all(...values) as Row[];
  }

  /** A crash leaves all of these writes, or none. */
  atomically(write: () => void): void {
    this.run('BEGIN IMMEDIATE');
    try {
      write();
      this.run('COMMIT');
    } finally {
      if (this.#sqlite.isTransaction) this.run('ROLLBACK');
    }
  }

  close(): void {
    this.#sqlite.close();
  }

  #prepared(sql: string): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#sqlite.prepare(sql);
    this.#statements.set(sql, statement);
    return statement;
  }
}
