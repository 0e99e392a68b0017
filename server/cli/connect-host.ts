import { setTimeout as delay } from 'node:timers/promises';
import type { App } from '../app.ts';
import type { Log } from '../log.ts';
import { AdminApi } from '../openwebui/admin-api.ts';
import { functionSet } from '../openwebui/function-source.ts';
import { HostError } from '../openwebui/host.ts';
import { install } from '../openwebui/installer.ts';
import { helloIfInstalled, internalsFault, isCurrent, SEVERAL_WORKERS, wayBackFault } from './host-checks.ts';
import type { Setup } from './setup.ts';
import { signIn, signInFault } from './sign-in.ts';

const RETRY_MS = 400;

/** Repeats a step while Open WebUI is not there for it: a host that is down has no way to tell us that it is back. */
async function waitOut<Result>(log: Log, step: () => Promise<Result>): Promise<Result> {
  let previous: string | undefined;
  let reported: string | undefined;
  for (;;) {
    try {
      return await step();
    } catch (error) {
      if (!(error instanceof HostError)) throw error;
      // A single miss is normal just after an install.
      if (error.message === previous && error.message !== reported) {
        reported = error.message;
        log.warn(`${error.message} Waiting ...`);
      }
      previous = error.message;
      await delay(RETRY_MS);
    }
  }
}

/** Installs or updates the functions if need be, and resolves once a round trip through Open WebUI has worked. */
export async function connectHost(setup: Setup, app: Pick<App, 'host' | 'hostIsBack'>, log: Log): Promise<void> {
  const { host } = app;
  const functions = functionSet(setup);
  let admin: AdminApi | undefined;

  await waitOut(log, async () => {
    const about = await new AdminApi(host.baseUrl).about();
    const fault = signInFault(about, setup);
    if (fault) throw new Error(fault);
    if (isCurrent(await helloIfInstalled(host), functions.fingerprint)) return;
    admin ??= await signIn(setup, about, "install or update Claw's two functions");
    await install(admin, functions);
    log.info(`Installed the functions in Open WebUI ${about.version}.`);
  });

  const hello = await waitOut(log, async () => {
    const answer = await helloIfInstalled(host);
    if (!isCurrent(answer, functions.fingerprint)) {
      const remedy = `A proxy in front of Open WebUI must pass on /claw/. ${SEVERAL_WORKERS}`;
      throw new HostError('absent', `The functions are installed, but do not answer. ${remedy}`);
    }
    const fault = await wayBackFault(host, setup.serverUrl);
    if (fault) throw new HostError('down', fault);
    await app.hostIsBack();
    return answer;
  });
  const fault = internalsFault(hello);
  if (fault) log.warn(fault);
}
