import { randomUUID } from 'node:crypto';
import type { Account } from '../stack/open-webui-client.ts';
import type { OwuiHandle, SavedMessage } from './owui.ts';
import { poll } from './poll.ts';
import { outline } from './saved.ts';

/** A saved chat, driven with the requests that the page makes. Any further fields go into the request. */
export class ApiChat {
  readonly owui: OwuiHandle;
  id: string;
  /** The reply that the next message follows. */
  leaf: string | null;

  constructor(owui: OwuiHandle, id = '', leaf: string | null = null) {
    this.owui = owui;
    this.id = id;
    this.leaf = leaf;
  }

  /** Resolves to the id of the reply, once Open WebUI has taken the message. */
  async send(content: string, fields: Record<string, unknown> = {}): Promise<string> {
    const [id, parentId] = [randomUUID(), this.leaf];
    const { chat_id } = await this.owui.request<{ chat_id: string }>('POST', '/api/chat/completions', {
      ...{ model: 'openclaw.default', stream: true, session_id: 'none', chat_id: this.id, parent_id: parentId, id },
      messages: [{ role: 'user', content }],
      user_message: { id: randomUUID(), parentId, role: 'user', content, files: fields.files },
      ...fields,
    });
    [this.id, this.leaf] = [chat_id, id];
    return id;
  }

  /** Waits until the reply is finished. */
  async reply(id: string): Promise<SavedMessage> {
    const read = async () => (await this.owui.chat(this.id)).chat.history.messages[id] as SavedMessage;
    await poll(async () => (await read()).done).toBe(true);
    return read();
  }

  /** The finished reply's outline, as one text. */
  async ask(content: string, fields?: Record<string, unknown>): Promise<string> {
    return outline(await this.reply(await this.send(content, fields))).join('\n');
  }

  /** Lets that account continue this chat. Resolves to their side of it. */
  async shareWith(account: Account): Promise<ApiChat> {
    await this.owui.request('POST', `/api/v1/chats/${this.id}/share`, { share_mode: 'continue' });
    const access_grants = [{ principal_type: 'user', principal_id: account.id, permission: 'read' }];
    await this.owui.request('POST', `/api/v1/chats/shared/${this.id}/access/update`, { access_grants });
    return new ApiChat(this.owui.as(account), this.id, this.leaf);
  }
}
