import { randomBytes } from 'node:crypto';
import { homedir, networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { reasonOf } from '../log.ts';
import { AdminApi } from '../openwebui/admin-api.ts';
import { DEFAULT_GATEWAY_PORT, DEFAULT_PORT, localAddress, withoutBrackets } from '../settings/addresses.ts';
import { type Env, expandHome, findLocalGateway } from '../settings/openclaw-config.ts';
import { DEFAULT_HOST, type GivenSettings, readStartupSettings } from '../settings/startup.ts';
import { Database } from '../store/database.ts';
import { ensure, type Fact, fact } from '../store/facts.ts';
import { StoreError } from '../store/migrate.ts';
import type { Question, Terminal } from './terminal.ts';
import type { WayBack } from './way-back.ts';

export type Gateway = { url: string; token: string };

type Addresses = Pick<GivenSettings, 'OWUI_BASE_URL' | 'SERVER_URL' | 'HOST' | 'PORT'>;
type AskedSetting = 'OWUI_BASE_URL' | 'OWUI_API_KEY' | 'GATEWAY_URL' | 'GATEWAY_TOKEN';

function openStore(stateDir: string): Database {
  try {
    return Database.open(stateDir);
  } catch (error) {
    if (error instanceof StoreError) throw error;
    throw new Error(
      `Cannot keep state in ${stateDir} (${reasonOf(error)}). Set STATE_DIR to a folder that you can write.`,
    );
  }
}

function isThisMachine(url: string): boolean {
  const host = withoutBrackets(new URL(url).hostname);
  const own = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return host === 'localhost' || own.some(({ address }) => address === host);
}

/** Settles each start-up setting: as given, else as it last worked, else its default, else by asking. */
export class Setup {
  readonly given: GivenSettings;
  readonly terminal: Terminal;
  readonly database: Database;
  /** Shared with the two functions. */
  readonly secret: string;
  readonly #env: Env;
  readonly #addresses: Addresses;
  readonly #lastAddresses: Fact<Addresses>;
  readonly #lastGateway: Fact<Partial<Gateway>>;

  constructor(given: GivenSettings, terminal: Terminal, env: Env) {
    this.given = given;
    this.terminal = terminal;
    this.#env = env;
    terminal.conceal(given.OWUI_API_KEY);
    const stateDir = given.STATE_DIR ?? join(env.XDG_STATE_HOME || '~/.local/state', 'claw-webui');
    this.database = openStore(expandHome(stateDir, homedir()));
    this.secret = terminal.conceal(
      ensure(fact<string>(this.database, 'secret'), () => randomBytes(32).toString('hex')),
    );
    this.#lastAddresses = fact(this.database, 'addresses');
    this.#lastGateway = fact(this.database, 'gateway');

    const { OWUI_BASE_URL, SERVER_URL, HOST, PORT } = { ...this.#lastAddresses.get(), ...given };
    this.#addresses = { OWUI_BASE_URL, SERVER_URL, HOST, PORT };
  }

  get listen(): { host: string; port: number } {
    return { host: this.#addresses.HOST ?? DEFAULT_HOST, port: this.#addresses.PORT ?? DEFAULT_PORT };
  }

  get serverUrl(): string {
    return this.#addresses.SERVER_URL ?? localAddress(this.listen);
  }

  /** Asks whether to move to these addresses. Not against a given setting, which would undo that at the next start. */
  async offer(way: WayBack, message: string): Promise<boolean> {
    const { HOST = way.HOST, SERVER_URL = way.SERVER_URL } = this.given;
    if (!this.terminal.canAsk || HOST !== way.HOST || SERVER_URL !== way.SERVER_URL) return false;
    if (!(await this.terminal.confirm(message, 'yes'))) return false;
    Object.assign(this.#addresses, way);
    return true;
  }

  async owuiBaseUrl(): Promise<string> {
    this.#addresses.OWUI_BASE_URL ??= await this.#askForOwui();
    return this.#addresses.OWUI_BASE_URL;
  }

  async gateway(): Promise<Gateway> {
    const last = this.#lastGateway.get() ?? {};
    const url =
      this.given.GATEWAY_URL ??
      last.url ??
      findLocalGateway(this.#env)?.url ??
      (await this.ask(
        'GATEWAY_URL',
        { message: "The OpenClaw Gateway's address", suggestion: `localhost:${DEFAULT_GATEWAY_PORT}` },
        "OpenClaw's config was not found. Set GATEWAY_URL and GATEWAY_TOKEN",
      ));
    const token =
      this.given.GATEWAY_TOKEN ??
      (url === last.url ? last.token : undefined) ??
      this.#localToken(url) ??
      (await this.ask(
        'GATEWAY_TOKEN',
        { message: "The Gateway's token (gateway.auth.token in OpenClaw's config)", masked: true },
        `No token for the Gateway at ${url} was found. Set GATEWAY_TOKEN to gateway.auth.token from OpenClaw's config`,
      ));
    return { url, token: this.terminal.conceal(token) };
  }

  /** Call once they have worked, so that a typo is never kept. */
  rememberAddresses(): void {
    this.#lastAddresses.set(this.#addresses);
  }

  /** What OpenClaw's config says is not kept, so that a change there is followed. */
  rememberGateway({ url, token }: Gateway): void {
    let kept: Partial<Gateway> = { url, token };
    try {
      if (this.#localToken(url) === token) kept = url === findLocalGateway(this.#env)?.url ? {} : { url };
    } catch {
      // A config that we cannot read supplies neither.
    }
    this.#lastGateway.set(kept);
  }

  async ask(name: AskedSetting, question: Question, remedy: string): Promise<string> {
    if (!this.terminal.canAsk) throw new Error(`${remedy}. Or run this in a terminal, to be asked.`);
    function read(answer: string): string {
      const value = readStartupSettings({ [name]: answer })[name];
      if (value === undefined) throw new Error('This is needed to go on. Ctrl-C quits.');
      return value;
    }
    return read(await this.terminal.ask({ ...question, check: read }));
  }

  /** Asks again after a wrong address, which a start would otherwise wait on for ever. */
  async #askForOwui(): Promise<string> {
    const remedy =
      "Set OWUI_BASE_URL to Open WebUI's address, and for a first start OWUI_API_KEY to an admin's API key or login token";
    let message = "Open WebUI's address (in Docker, usually localhost:3000)";
    let tried: string | undefined;
    for (;;) {
      const url = await this.ask('OWUI_BASE_URL', { message, suggestion: tried ?? 'http://localhost:8080' }, remedy);
      if (url === tried || (await new AdminApi(url).about().catch(() => undefined))) return url;
      message = `Open WebUI was not found at ${url}. Its address (Enter keeps this one)`;
      tried = url;
    }
  }

  /** The local token never goes to another machine than its config names. */
  #localToken(url: string): string | undefined {
    const local = findLocalGateway(this.#env);
    if (!local) return undefined;
    return url === local.url || (isThisMachine(url) && isThisMachine(local.url)) ? local.token : undefined;
  }
}
