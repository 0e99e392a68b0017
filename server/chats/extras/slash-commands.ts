import { type Command, commandReader } from '../../gateway/commands.ts';
import { changesCommands } from '../../gateway/notices.ts';
import { reasonOf } from '../../log.ts';
import { hasFault } from '../../openwebui/host.ts';
import { formField, keepPrompts, type Prompt } from '../../openwebui/prompts.ts';
import type { Valves } from '../../settings/valves.ts';
import { type Fact, fact } from '../../store/facts.ts';
import type { ChatContext } from '../context.ts';
import { idFrom } from '../turn.ts';

type Dependencies = Pick<ChatContext, 'link' | 'host' | 'valves' | 'database' | 'log' | 'closing'>;
type Naming = Pick<Valves, 'SLASH_COMMANDS_EXCLUDE' | 'PROMPT_PREFIX'>;

function promptsFor(commands: Command[], { SLASH_COMMANDS_EXCLUDE, PROMPT_PREFIX }: Naming): Prompt[] {
  return commands
    .filter(({ name }, at) => commands.findIndex((other) => other.name === name) === at)
    .filter(({ name }) => !SLASH_COMMANDS_EXCLUDE.includes(name.toLowerCase()))
    .map(({ name, description, requiredArguments }) => ({
      key: name,
      command: PROMPT_PREFIX + name,
      name: description || name,
      content: `${[`/${name}`, ...requiredArguments.map(formField)].join(' ')} `,
    }));
}

/** Keeps a prompt in Open WebUI for each of the Gateway's slash commands. */
export class CommandPrompts {
  readonly #context: Dependencies;
  readonly #readCommands: (agentId: string) => Promise<Command[]>;
  /** Names what was last written. Until that changes, what an admin edits or deletes stays so. */
  readonly #written: Fact<string>;
  #checkedAt = 0;
  #checking: Promise<void> = Promise.resolve();
  #waiting = false;

  constructor(context: Dependencies) {
    const { link, valves, database } = context;
    this.#context = context;
    this.#readCommands = commandReader(link);
    this.#written = fact(database, 'prompts');
    valves.on('change', () => void this.check());
    link.on('state', () => void this.check());
    link.on('frame', (event) => changesCommands(event) && void this.check());
  }

  /** One check runs at a time, and one more waits for all who ask meanwhile. Never rejects. */
  check(): Promise<void> {
    if (this.#waiting) return this.#checking;
    this.#waiting = true;
    this.#checking = this.#checking.then(async () => {
      this.#waiting = false;
      await this.#sync().catch((error: unknown) => {
        const level = hasFault(error, 'absent') || !this.#context.link.state.up ? 'debug' : 'warn';
        this.#context.log[level](`Could not update the slash commands: ${reasonOf(error)}`);
      });
    });
    return this.#checking;
  }

  async checkIfDue(): Promise<void> {
    if (Date.now() - this.#checkedAt >= this.#context.valves.current.SYNC_INTERVAL_MIN * 60_000) await this.check();
  }

  async #sync(): Promise<void> {
    const { host, valves, closing } = this.#context;
    const { current } = valves;
    const commands = current.SYNC_SLASH_COMMANDS ? await this.#readCommands(current.AGENT_ID) : undefined;
    const prompts = promptsFor(commands ?? [], current);
    const state = idFrom(JSON.stringify(commands ? [prompts, current.SLASH_COMMANDS_EXCLUDE] : []));
    if (closing.aborted) return;
    if (state !== this.#written.get()) {
      // A write that fails halfway must not pass for the state before it.
      this.#written.set('');
      await keepPrompts(host, prompts);
      this.#written.set(state);
    }
    this.#checkedAt = Date.now();
  }
}
