import { z } from 'zod';
import { confinementOf, type Roster, readRoster } from '../gateway/confinement.ts';
import { AdminApi } from '../openwebui/admin-api.ts';
import { functionFault, INSTALL, internalsFault, originalFault, workersFault } from '../openwebui/diagnosis.ts';
import { functionSet } from '../openwebui/function-source.ts';
import { Host, HostError, type HostHello } from '../openwebui/host.ts';
import { HOST_FUNCTION_ID } from '../openwebui/names.ts';
import { parseJson } from '../reply/json.ts';
import { localAddress } from '../settings/addresses.ts';
import { guestsCommand } from '../settings/owners.ts';
import type { Valves } from '../settings/valves.ts';
import { Checklist } from './checklist.ts';
import { checkGuestLink, openLink } from './gateway-checks.ts';
import { hasInstalled, helloIfInstalled, SEVERAL_WORKERS, savedValves, wayBackFault } from './host-checks.ts';
import { pageScriptFault, pageSocketFault, readText } from './page-checks.ts';
import type { Setup } from './setup.ts';
import { signInFault } from './sign-in.ts';

const healthSchema = z.object({ gateway: z.string(), openWebUI: z.string() });
type Health = z.infer<typeof healthSchema>;

/** At once, so that they take a connection each, and reach several workers. */
const WORKER_SAMPLES = 12;

async function readHealth(address: string): Promise<Health> {
  const answer = await readText(`${address}/health`);
  if (answer === undefined) throw new Error(`Nothing answers at ${address}. Start "claw-webui".`);
  const health = healthSchema.safeParse(parseJson(answer)).data;
  if (!health) throw new Error(`What answers at ${address} is not claw-webui. Set PORT to a free port, and start it.`);
  return health;
}

function whySilent(error: unknown): string {
  if (!(error instanceof HostError)) return `It is of another version. ${INSTALL} to update it.`;
  if (error.status === 401)
    return `It was installed with another STATE_DIR. Set STATE_DIR to the server's, or ${INSTALL.toLowerCase()} to take it over.`;
  if (error.status === 500 || error.status === 501)
    return `It fails (${error.message}), and Open WebUI's log says why. Update claw-webui, and ${INSTALL.toLowerCase()}.`;
  return `It is missing, switched off, or failed to load, so at most plain chat works. ${INSTALL}. A proxy in front of Open WebUI must pass on /claw/. ${SEVERAL_WORKERS}`;
}

async function checkFunctions(setup: Setup, list: Checklist, host: Host): Promise<HostHello | undefined> {
  const hello = await list.attempt(`Function "${HOST_FUNCTION_ID}" answers`, () =>
    host.hello().catch((error: unknown) => Promise.reject(new Error(whySilent(error)))),
  );
  if (!hello) return undefined;
  const { fingerprint, functions } = functionSet(setup);
  for (const source of functions)
    await list.check(`Function "${source.id}" is current`, () => functionFault(hello, fingerprint, source));
  if (functions.some((source) => functionFault(hello, fingerprint, source))) list.skip("Open WebUI's workers");
  else {
    const sample = (): Promise<HostHello | undefined> => helloIfInstalled(host);
    await list.check("Open WebUI's workers", async () =>
      workersFault(await Promise.all(Array.from({ length: WORKER_SAMPLES }, sample)), fingerprint),
    );
  }
  await list.check("Open WebUI's internals", () => internalsFault(hello.missing));
  await list.check('No other bridge to OpenClaw', () => originalFault(hello));
  return hello;
}

/** Resolves to the host function's answer, if there is one. */
async function checkOpenWebui(setup: Setup, list: Checklist, serverRuns: boolean): Promise<HostHello | undefined> {
  const host = await list.attempt('Open WebUI', async () => {
    const baseUrl = await setup.owuiBaseUrl();
    const fault = signInFault(await new AdminApi(baseUrl).about(), setup);
    if (fault) throw new Error(fault);
    return new Host(baseUrl, setup.secret);
  });
  const hello = host && (await checkFunctions(setup, list, host));
  if (!host || !hello) return list.skip('The functions, the way back, the page and the valves');
  await list.check('Valves', () => savedValves(hello.valves, setup).problems.join('\n'));
  // A deleted function's routes still answer, until the page is asked for.
  if (hello.functions[HOST_FUNCTION_ID]?.active) await checkPage(setup, list, host, serverRuns);
  else list.skip('The way back and the page');
  return hello;
}

async function checkPage(setup: Setup, list: Checklist, host: Host, serverRuns: boolean): Promise<void> {
  if (!serverRuns) list.skip('The way back to this server, and the page script');
  else if (await list.check('The way back to this server', () => wayBackFault(host, setup)))
    await list.check('Page script', () => pageScriptFault(host.baseUrl, localAddress(setup.listen)));
  else list.skip('Page script');
  await list.check("The page's socket", () => pageSocketFault(host.baseUrl));
}

async function checkAgents(setup: Setup, list: Checklist, roster: Roster, valves: Valves): Promise<void> {
  const ids = roster.agents.map(({ id }) => id);
  const { AGENT_ID, GUEST_AGENT_ID, USER_AGENTS } = valves;
  for (const agentId of new Set([AGENT_ID, ...USER_AGENTS.map((pair) => pair.agentId)])) {
    const remedy =
      agentId === AGENT_ID
        ? `Set the valve AGENT_ID to one of: ${ids.join(', ')}.`
        : `Run "${guestsCommand(agentId, valves)}", or correct the valve USER_AGENTS.`;
    await list.check(`Agent "${agentId}"`, () =>
      ids.includes(agentId) ? undefined : `The Gateway has no such agent. ${remedy}`,
    );
  }
  const gaps = confinementOf(roster, GUEST_AGENT_ID)?.gaps.join('; ');
  if (gaps === undefined) return;
  await list.check(`Agent "${GUEST_AGENT_ID}" is confined`, () =>
    GUEST_AGENT_ID === AGENT_ID
      ? "It is the owners' agent. Set the valve GUEST_AGENT_ID to another."
      : gaps && `Guests are refused, because ${gaps}. Run "claw-webui guests".`,
  );
  await list.attempt('Connection for guests', () => checkGuestLink(setup));
}

/** The checks above use doctor's own settings and connections, and the server may have been started with others. */
function runningServerFault(health: Health, works: Record<keyof Health, boolean>): string | undefined {
  const lacking = [
    ...(works.gateway && health.gateway !== 'up' ? ['the Gateway'] : []),
    ...(works.openWebUI && health.openWebUI !== 'up' ? ['Open WebUI'] : []),
  ];
  if (lacking.length === 0) return undefined;
  return `It is not connected to ${lacking.join(' or ')}, although doctor is. Its log says why. Start it again with the settings that doctor was given.`;
}

/** Checks each link, and skips those that a fault hides. Resolves to whether all is well. */
export async function doctor(setup: Setup): Promise<boolean> {
  const list = new Checklist(setup.terminal);
  const address = localAddress(setup.listen);
  const health = await list.attempt('This server', () => readHealth(address));
  const hello = await checkOpenWebui(setup, list, health !== undefined);
  const openWebUI = list.isWell;
  const roster = await list.attempt('Gateway: address, token, pairing and scopes', async () => {
    const link = await openLink(setup);
    return readRoster(link).finally(() => link.stop());
  });
  if (roster && (hello || hasInstalled(setup).get()))
    await checkAgents(setup, list, roster, savedValves(hello?.valves, setup).valves);
  else list.skip('Agents');
  if (health) {
    await list.check("This server's own connections", async () =>
      runningServerFault(await readHealth(address), { gateway: roster !== undefined, openWebUI }),
    );
  }
  if (!list.isWell && process.env.npm_lifecycle_event === 'start')
    setup.terminal.print('In this folder, write "npm start --" for "claw-webui".');
  return list.isWell;
}
