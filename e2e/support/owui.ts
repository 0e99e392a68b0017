import { randomBytes } from 'node:crypto';
import { type Account, OpenWebuiClient, type Role } from '../stack/open-webui-client.ts';
import { poll } from './poll.ts';

export type Valves = Record<string, unknown>;

export type SavedMessage = {
  id: string;
  role: string;
  parentId: string | null;
  childrenIds: string[];
  content: string;
  done?: boolean;
  output?: Record<string, unknown>[];
  [field: string]: unknown;
};

export type SavedChat = {
  id: string;
  title: string;
  chat: { history: { currentId: string; messages: Record<string, SavedMessage> } };
};

const valvesPath = '/api/v1/functions/id/openclaw/valves';

/** The saved messages of a chat's current branch, oldest first. */
export function branchOf({ chat }: SavedChat): SavedMessage[] {
  const { currentId, messages } = chat.history;
  const branch: SavedMessage[] = [];
  for (let message = messages[currentId]; message; message = messages[message.parentId ?? '']) branch.unshift(message);
  return branch;
}

/** Open WebUI's API as one account, with what tests often need. */
export class OwuiHandle extends OpenWebuiClient {
  readonly account: Account;
  #valvesBefore?: Valves;

  constructor(url: string, account: Account) {
    super(url, account.token);
    this.account = account;
  }

  as(account: Account): OwuiHandle {
    return new OwuiHandle(this.url, account);
  }

  createUser(role: Role = 'user'): Promise<Account> {
    return this.createAccount(`${role}-${randomBytes(4).toString('hex')}`, role);
  }

  chat(id: string): Promise<SavedChat> {
    return this.request('GET', `/api/v1/chats/${id}`);
  }

  async messages(chatId: string): Promise<SavedMessage[]> {
    return branchOf(await this.chat(chatId));
  }

  /** Waits for the end of Open WebUI's tasks in the chat. They go on after a reply is done: the first sets a title. */
  async untilTasksEnd(chatId: string): Promise<void> {
    await poll(() => this.request('GET', `/api/tasks/chat/${chatId}`)).toEqual({ task_ids: [] });
  }

  /** The ids of those of our models that this account may pick. */
  async ourModels(): Promise<string[]> {
    const { data } = await this.request<{ data: { id: string }[] }>('GET', '/api/models');
    return data.map(({ id }) => id).filter((id) => id.startsWith('openclaw.'));
  }

  /** With `process`, Open WebUI has read its text by the time this resolves. */
  async upload(file: File, { process = false } = {}): Promise<{ type: 'file'; id: string; name: string }> {
    const form = new FormData();
    form.set('file', file);
    const path = `/api/v1/files/?process=${process}&process_in_background=false`;
    return { type: 'file', id: (await this.request<{ id: string }>('POST', path, form)).id, name: file.name };
  }

  /** Lets that account, and no other user, pick the default model. */
  async grantModel({ id: principal_id }: Account): Promise<void> {
    const access_grants = [{ principal_type: 'user', principal_id, permission: 'read' }];
    await this.request('POST', '/api/v1/models/model/access/update', { id: 'openclaw.default', access_grants });
  }

  valves(): Promise<Valves> {
    return this.request('GET', valvesPath);
  }

  /** Changes these valves and keeps the others, until the end of the test. */
  async setValves(changes: Valves): Promise<void> {
    const current = await this.valves();
    this.#valvesBefore ??= current;
    await this.request('POST', `${valvesPath}/update`, { ...current, ...changes });
  }

  /** Each title costs the Gateway seconds of processor time. A test that needs one sets `AUTO_TITLE`. */
  async stopTitles(): Promise<void> {
    const valves = await this.valves();
    if (valves.AUTO_TITLE !== false)
      await this.request('POST', `${valvesPath}/update`, { ...valves, AUTO_TITLE: false });
  }

  async restoreValves(): Promise<void> {
    if (this.#valvesBefore) await this.request('POST', `${valvesPath}/update`, this.#valvesBefore);
  }
}
