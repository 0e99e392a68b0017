import { AdminApi } from '../openwebui/admin-api.ts';
import { uninstall as removeAll } from '../openwebui/installer.ts';
import { hasInstalled, SEVERAL_WORKERS } from './host-checks.ts';
import type { Setup } from './setup.ts';
import { signIn } from './sign-in.ts';

const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

export async function uninstall(setup: Setup): Promise<void> {
  const baseUrl = await setup.owuiBaseUrl();
  const admin = await signIn(setup, await new AdminApi(baseUrl).about(), "remove Claw's functions");
  const { functions, models, prompts } = await removeAll(admin);
  hasInstalled(setup).set(false);
  setup.terminal.print(
    `Removed ${count(functions, 'function')}, ${count(models, 'model')} and ${count(prompts, 'prompt')} from ${baseUrl}. Every chat is still there.\nStop claw-webui if it is running: its next start would install them again.\n${SEVERAL_WORKERS}`,
  );
}
