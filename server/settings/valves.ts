import { EventEmitter } from 'node:events';
import type { Log } from '../log.ts';
import type { Database } from '../store/database.ts';
import { type Fact, fact } from '../store/facts.ts';
import { readValves, VALVE_NAMES, type Valves } from './valve-schema.ts';

export type { Pattern } from './pattern.ts';
export type { Valves };

export const lastGoodValves = (database: Database): Fact<Record<string, unknown>> => fact(database, 'valves');

/** The valves as an admin last saved them. One with a bad value keeps its last good one, also across a restart. */
export class LiveValves extends EventEmitter<{ change: [] }> {
  current: Valves;
  /** A sentence for each valve whose saved value is bad, with the remedy. */
  problems: string[] = [];
  readonly #log: Log;
  readonly #lastGood: Fact<Record<string, unknown>>;
  #seen: Record<string, unknown> | undefined;

  constructor(database: Database, log: Log) {
    super();
    this.setMaxListeners(0);
    this.#log = log;
    this.#lastGood = lastGoodValves(database);
    this.current = readValves(this.#lastGood.get() ?? {}).valves;
  }

  /** Values that came another way during the read may be newer than its answer, so then it is made again. */
  async refresh(read: () => Promise<Record<string, unknown>>): Promise<void> {
    const before = this.#seen;
    const raw = await read();
    return this.#seen === before ? this.apply(raw) : this.refresh(read);
  }

  /** A valve that is missing or null has its default. */
  apply(raw: Record<string, unknown>): void {
    const seen = this.#seen;
    if (seen && VALVE_NAMES.every((name) => raw[name] === seen[name])) return;
    this.#seen = { ...raw };

    const before = readValves(this.#lastGood.get() ?? {}).good;
    const { valves, good, problems } = readValves(raw, before);
    for (const problem of problems) if (!this.problems.includes(problem)) this.#log.warn(problem);
    this.problems = problems;
    if (VALVE_NAMES.every((name) => good[name] === before[name])) return;
    this.#lastGood.set(good);
    this.current = valves;
    this.emit('change');
  }
}
