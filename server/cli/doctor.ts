import { styleText } from 'node:util';
import { confinementOf, type Roster, readRoster } from '../gateway/confinement.ts';
import { reasonOf } from '../log.ts';
import { AdminApi } from '../openwebui/admin-api.ts';
import { functionSet } from '../openwebui/function-source.ts';
import { Host, type HostHello } from '../openwebui/host.ts';
import { HOST_FUNCTION_ID, PIPE_ID } from '../openwebui/names.ts';
import { localAddress } from '../settings/addresses.ts';
import { guestsCommand } from '../settings/owners.ts';
import type { Valves } from '../settings/valves.ts';
import { checkGuestLink, openLink } from './gateway-checks.ts';
import { helloIfInstalled, internalsFault, SEVERAL_WORKERS, savedValves, wayBackFault } from './host-checks.ts';
import type { Setup } from './setup.ts';
import { signInFault } from './sign-in.ts';

/** Prints a step's outcome: it passes, or throws its remedy. Resolves to undefined for a fault. */
type Check = <Result>(title: string, step: () => Result | Promise<Result>) => Promise<Result | undefined>;

const START = 'Start "claw-webui"';

function raise(fault: string | undefined): true {
  if (fault) throw new Error(fault);
  return true;
}

const read = (url: string): Promise<Response | undefined> =>
  fetch(url, { redirect: 'error', signal: AbortSignal.timeout(10_000) }).catch(() => undefined);

async function currentHello(host: Host, setup: Setup): Promise<HostHello> {
  const hello = await helloIfInstalled(host);
  if (!hello) {
    throw new Error(
      `The function ${HOST_FUNCTION_ID} is missing, switched off, or was installed with another STATE_DIR. ${START} to install it. ${SEVERAL_WORKERS}`,
    );
  }
  if (!hello.pipe_active)
    throw new Error(`The function ${PIPE_ID} is missing or switched off. ${START} to restore it.`);
  if (hello.fingerprint !== functionSet(setup).fingerprint) {
    throw new Error(
      `They are of another version, or hold another SERVER_URL. ${START} to update them. ${SEVERAL_WORKERS}`,
    );
  }
  return hello;
}

async function pageScriptFault(baseUrl: string): Promise<string | undefined> {
  const loader = await (await read(`${baseUrl}/static/loader.js`))?.text();
  if (!loader?.includes('/claw/page.js')) {
    return '/static/loader.js does not load it. A proxy or a plugin serves that file instead: let Open WebUI answer it.';
  }
  const script = await read(`${baseUrl}/claw/page.js`);
  return script?.ok ? undefined : '/claw/page.js is not served. A proxy in front of Open WebUI must pass on /claw/.';
}

/** Resolves to the saved valves, if they can be read. */
async function checkOpenWebui(setup: Setup, check: Check, serverRuns: boolean): Promise<Valves | undefined> {
  const host = await check('Open WebUI', async () => {
    const baseUrl = await setup.owuiBaseUrl();
    raise(signInFault(await new AdminApi(baseUrl).about(), setup));
    return new Host(baseUrl, setup.secret);
  });
  const hello = host && (await check('Both functions', () => currentHello(host, setup)));
  if (!host || !hello) return undefined;
  await check("Open WebUI's internals", () => raise(internalsFault(hello)));
  if (
    serverRuns &&
    (await check('The way back to this server', async () => raise(await wayBackFault(host, setup.serverUrl))))
  ) {
    await check('Page script', async () => raise(await pageScriptFault(host.baseUrl)));
  }
  const { valves, problems } = savedValves(hello, setup);
  await check('Valves', () => raise(problems.join('\n')));
  return valves;
}

async function checkAgents(setup: Setup, check: Check, roster: Roster, valves: Valves): Promise<void> {
  const ids = roster.agents.map(({ id }) => id);
  const { AGENT_ID, GUEST_AGENT_ID, USER_AGENTS } = valves;
  for (const agentId of new Set([AGENT_ID, ...USER_AGENTS.map((pair) => pair.agentId)])) {
    const remedy =
      agentId === AGENT_ID
        ? `Set the valve AGENT_ID to one of: ${ids.join(', ')}.`
        : `Run "${guestsCommand(agentId, valves)}", or correct the valve USER_AGENTS.`;
    await check(`Agent "${agentId}"`, () => ids.includes(agentId) || raise(`The Gateway has no such agent. ${remedy}`));
  }
  const gaps = confinementOf(roster, GUEST_AGENT_ID)?.gaps.join('; ');
  if (gaps === undefined) return;
  await check(`Agent "${GUEST_AGENT_ID}" is confined`, () => {
    if (GUEST_AGENT_ID === AGENT_ID) raise("It is the owners' agent. Set the valve GUEST_AGENT_ID to another.");
    raise(gaps && `Guests are refused, because ${gaps}. Run "claw-webui guests".`);
  });
  await check('Connection for guests', () => checkGuestLink(setup));
}

async function checkGateway(setup: Setup, check: Check, valves: Valves | undefined): Promise<void> {
  const roster = await check('Gateway: address, token, pairing and scopes', async () => {
    const link = await openLink(setup);
    return readRoster(link).finally(() => link.stop());
  });
  if (roster && valves) await checkAgents(setup, check, roster, valves);
}

/** Checks each link, and skips those that a fault hides. Resolves to whether all is well. */
export async function doctor(setup: Setup): Promise<boolean> {
  let isWell = true;
  const check: Check = async (title, step) => {
    try {
      const result = await step();
      setup.terminal.print(`${styleText('green', 'ok   ')} ${title}`);
      return result;
    } catch (error) {
      isWell = false;
      setup.terminal.print(`${styleText('red', 'FAULT')} ${title}\n${reasonOf(error).replace(/^/gm, '      ')}`);
      return undefined;
    }
  };
  const serverRuns = await check('This server', async () => {
    const address = localAddress(setup.listen);
    return raise((await read(`${address}/health`)) ? undefined : `Nothing answers at ${address}. ${START}.`);
  });
  await checkGateway(setup, check, await checkOpenWebui(setup, check, serverRuns === true));
  return isWell;
}
