import { randomBytes } from 'node:crypto';

export type Account = { id: string; name: string; email: string; password: string; token: string };
export type Role = 'admin' | 'user';

/** Open WebUI 0.12.0 hides the floating buttons inside each reply, where they would count as its text. */
export const plainInterface = { showChangelog: false, showFloatingActionButtons: false };

/** Open WebUI's HTTP API, as one account. */
export class OpenWebuiClient {
  readonly url: string;
  readonly #token: string | undefined;

  constructor(url: string, token?: string) {
    this.url = url;
    this.#token = token;
  }

  /** The raw response, whatever its status. A body other than `FormData` is sent as JSON. */
  fetch(method: string, path: string, body?: unknown): Promise<Response> {
    const isForm = body instanceof FormData;
    return fetch(this.url + path, {
      method,
      headers: {
        ...(this.#token && { authorization: `Bearer ${this.#token}` }),
        ...(!isForm && { 'content-type': 'application/json' }),
      },
      body: isForm ? body : JSON.stringify(body),
    });
  }

  /** The parsed answer. Throws unless the status is a success. */
  async request<Result>(method: string, path: string, body?: unknown): Promise<Result> {
    const response = await this.fetch(method, path, body);
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
    return response.json();
  }

  /** Without a token this is the first sign-up, which Open WebUI makes its admin. */
  async createAccount(name: string, role: Role): Promise<Account> {
    const login = { name, email: `${name.toLowerCase()}@example.com`, password: randomBytes(9).toString('hex') };
    const path = this.#token ? '/api/v1/auths/add' : '/api/v1/auths/signup';
    const { id, token } = await this.request<Account>('POST', path, { ...login, role });
    const settings = { ui: plainInterface };
    await new OpenWebuiClient(this.url, token).request('POST', '/api/v1/users/user/settings/update', settings);
    return { ...login, id, token };
  }
}
