import { setTimeout as delay } from 'node:timers/promises';
import type { App } from '../app.ts';
import { type Log, reasonOf } from '../log.ts';
import { AdminApi } from '../openwebui/admin-api.ts';
import { areStored, INSTALL, internalsFault, originalFault, workersFault } from '../openwebui/diagnosis.ts';
import { functionSet } from '../openwebui/function-source.ts';
import { HostError, type HostHello } from '../openwebui/host.ts';
import { install } from '../openwebui/installer.ts';
import { hasInstalled, helloIfInstalled, SEVERAL_WORKERS, wayBackFault } from './host-checks.ts';
import type { Setup } from './setup.ts';
import { signIn, signInFault } from './sign-in.ts';

const RETRY_MS = 400;
/** A person has to act first, which can take days. */
const RETRY_FOR_ADMIN_MS = 5000;

/** Repeats a step while Open WebUI is not there for it: a host that is down has no way to tell us that it is back. */
async function waitOut<Result>(log: Log, step: () => Promise<Result>, retryMs = RETRY_MS): Promise<Result> {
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
      await delay(retryMs);
    }
  }
}

/** Installs or updates the functions if need be, and resolves once a round trip through Open WebUI has worked. */
export async function connectHost(setup: Setup, app: Pick<App, 'host' | 'hostIsBack'>, log: Log): Promise<void> {
  const { host } = app;
  const functions = functionSet(setup);
  let admin: AdminApi | undefined;

  /** Resolves to false if that failed, and the Pipe from an earlier install may still work. */
  async function installIfNeeded(): Promise<boolean> {
    const about = await new AdminApi(host.baseUrl).about();
    const fault = signInFault(about, setup);
    if (fault) throw new Error(fault);
    const answer = await helloIfInstalled(host);
    if (answer && areStored(answer, functions)) return true;
    try {
      admin ??= await signIn(setup, about, "install or update Claw's two functions");
      await install(admin, functions);
    } catch (error) {
      if (error instanceof HostError || !hasInstalled(setup).get()) throw error;
      log.warn(`${reasonOf(error)}\nMeanwhile Claw serves the functions as they are. ${INSTALL} to try again.`);
      return false;
    }
    log.info(`Installed the functions in Open WebUI ${about.version}.`);
    return true;
  }

  async function roundTrip(): Promise<HostHello> {
    const answer = await helloIfInstalled(host);
    if (answer?.fingerprint !== functions.fingerprint || !areStored(answer, functions)) {
      const remedy = `A proxy in front of Open WebUI must pass on /claw/. ${SEVERAL_WORKERS}`;
      throw new HostError(
        'absent',
        installed ? `The functions are installed, but do not answer. ${remedy}` : 'The functions need installing.',
      );
    }
    const fault = await wayBackFault(host, setup.serverUrl);
    if (fault) throw new HostError('down', fault);
    await app.hostIsBack();
    return answer;
  }

  const installed = await waitOut(log, installIfNeeded);
  const hello = await waitOut(log, roundTrip, installed ? RETRY_MS : RETRY_FOR_ADMIN_MS);
  hasInstalled(setup).set(true);
  for (const fault of [internalsFault(hello), workersFault([hello], functions.fingerprint), originalFault(hello)])
    if (fault) log.warn(fault);
}
