import { setTimeout as delay } from 'node:timers/promises';
import { z } from 'zod';
import type { App } from '../app.ts';
import { type Log, reasonOf } from '../log.ts';
import { AdminApi } from '../openwebui/admin-api.ts';
import { areStored, INSTALL, internalsFault, originalFault, workersFault } from '../openwebui/diagnosis.ts';
import { functionSet } from '../openwebui/function-source.ts';
import { HostError, type HostHello } from '../openwebui/host.ts';
import { install } from '../openwebui/installer.ts';
import { hasInstalled, helloIfInstalled, SEVERAL_WORKERS } from './host-checks.ts';
import type { Setup } from './setup.ts';
import { signIn, signInFault } from './sign-in.ts';
import { asSettings, diagnoseWayBack } from './way-back.ts';

/** `restart` listens again, at the addresses that the setup now has. */
export type Server = { app: App; restart(): Promise<void> };

const RETRY_MS = 400;
/** A person has to act first, which can take days. */
const RETRY_FOR_ADMIN_MS = 5000;
const certificateErrorSchema = z.object({ cause: z.object({ code: z.string().regex(/CERT|SIGNATURE/) }) });

function remedyOf({ message, cause }: HostError): string {
  const code = certificateErrorSchema.safeParse(cause).data?.cause.code;
  if (!code) return message;
  return `Open WebUI's certificate is not trusted (${code}). Set OWUI_BASE_URL to its address behind the proxy, or NODE_EXTRA_CA_CERTS to the certificate's file.`;
}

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
        log.warn(`${remedyOf(error)} Waiting ...`);
      }
      previous = error.message;
      await delay(retryMs);
    }
  }
}

/** Resolves to the host function's answer once Open WebUI reaches us, or to undefined if the user picks other addresses. */
function roundTrip(setup: Setup, app: App, installed: boolean, log: Log): Promise<HostHello | undefined> {
  const { host } = app;
  const functions = functionSet(setup);
  let advice: string | undefined;

  async function attempt(): Promise<HostHello | undefined> {
    const hello = await helloIfInstalled(host);
    if (hello?.fingerprint !== functions.fingerprint || !areStored(hello, functions)) {
      const remedy = `A proxy in front of Open WebUI must pass on /claw/. ${SEVERAL_WORKERS}`;
      throw new HostError(
        'absent',
        installed ? `The functions are installed, but do not answer. ${remedy}` : 'The functions need installing.',
      );
    }
    const reason = await host.callBack();
    if (reason === null) return app.hostIsBack().then(() => hello);
    if (!advice) {
      const { why, way, ...found } = await diagnoseWayBack(host, setup, reason);
      if (way && (await setup.offer(way, `${why}\nUse ${asSettings(way)} from now on?`))) return undefined;
      advice = found.advice;
    }
    throw new HostError('down', advice);
  }

  return waitOut(log, attempt, installed ? RETRY_MS : RETRY_FOR_ADMIN_MS);
}

/** Installs or updates the functions if need be, and resolves once a round trip through Open WebUI has worked. */
export async function connectHost(setup: Setup, server: Server, log: Log): Promise<void> {
  const { host } = server.app;
  let admin: AdminApi | undefined;

  /** Resolves to false if that failed, and the Pipe from an earlier install may still work. */
  async function installIfNeeded(): Promise<boolean> {
    const functions = functionSet(setup);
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

  let hello: HostHello | undefined;
  while (!hello) {
    hello = await roundTrip(setup, server.app, await waitOut(log, installIfNeeded), log);
    if (!hello) await server.restart();
  }
  hasInstalled(setup).set(true);
  for (const fault of [internalsFault(hello.missing), workersFault([hello], hello.fingerprint), originalFault(hello)])
    if (fault) log.warn(fault);
}
