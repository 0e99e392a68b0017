import { type About, AdminApi, Refusal } from '../openwebui/admin-api.ts';
import type { Setup } from './setup.ts';

const KEY_REMEDY = "Set OWUI_API_KEY to an admin's API key or login token";

/** Why this Open WebUI must not be served, if so. */
export function signInFault({ features }: About, { given }: Setup): string | undefined {
  if (features.auth || given.ALLOW_NO_SIGN_IN) return undefined;
  return 'This Open WebUI has sign-in switched off (WEBUI_AUTH), so anyone who can open it could run commands as your agent. Switch sign-in on, or accept that with --allow-no-sign-in.';
}

async function askForToken(setup: Setup, anyone: AdminApi, purpose: string): Promise<string> {
  const { terminal } = setup;
  if (terminal.canAsk) {
    const email = await terminal.ask({
      message: `An Open WebUI admin's email, to ${purpose} (leave it empty to use a token)`,
    });
    if (email.trim()) {
      const token = await anyone.signIn(email.trim(), await terminal.ask({ message: 'Password', masked: true }));
      if (token) return token;
      terminal.print('This account signs in with a further step, such as a second factor, so a token is needed.');
    }
  }
  return setup.ask(
    'OWUI_API_KEY',
    { message: "An admin's API key or login token (Open WebUI: Settings > Account > API keys)", masked: true },
    `An Open WebUI admin is needed to ${purpose}. ${KEY_REMEDY}`,
  );
}

/** Open WebUI's API as an admin. The credential lives in memory only. */
export async function signIn(setup: Setup, about: About, purpose: string): Promise<AdminApi> {
  const { given, terminal } = setup;
  const anyone = new AdminApi(await setup.owuiBaseUrl());
  for (;;) {
    try {
      // With sign-in off, Open WebUI answers any sign-in with its admin's token.
      const token =
        given.OWUI_API_KEY ??
        (await (about.features.auth ? askForToken(setup, anyone, purpose) : anyone.signIn('', '')));
      const admin = new AdminApi(anyone.baseUrl, terminal.conceal(token));
      await admin.functions();
      return admin;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const refusal = `Open WebUI did not accept that as an admin's sign-in: ${error.message}`;
      if (given.OWUI_API_KEY || !about.features.auth) throw new Error(`${refusal}\n${KEY_REMEDY}.`);
      terminal.print(refusal);
    }
  }
}
