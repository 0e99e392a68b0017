import { AdminApi } from '../openwebui/admin-api.ts';
import { functionSet } from '../openwebui/function-source.ts';
import { install as installFunctions } from '../openwebui/installer.ts';
import { SEVERAL_WORKERS } from './host-checks.ts';
import type { Setup } from './setup.ts';
import { signIn, signInFault } from './sign-in.ts';

/** For a server that runs as a service, and so has no terminal in which to ask for a sign-in. */
export async function install(setup: Setup): Promise<void> {
  const baseUrl = await setup.owuiBaseUrl();
  const about = await new AdminApi(baseUrl).about();
  const fault = signInFault(about, setup);
  if (fault) throw new Error(fault);
  await installFunctions(await signIn(setup, about, "install or update Claw's two functions"), functionSet(setup));
  setup.terminal.print(
    `Installed both functions in ${baseUrl}, for the server at ${setup.serverUrl}.\n${SEVERAL_WORKERS}`,
  );
}
