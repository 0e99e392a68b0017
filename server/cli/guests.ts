import { confine, confinedEntry, confinementOf, readRoster } from '../gateway/confinement.ts';
import type { GatewayLink } from '../gateway/link.ts';
import { AdminApi } from '../openwebui/admin-api.ts';
import { Host } from '../openwebui/host.ts';
import { DEFAULT_MODEL, DEFAULT_MODEL_ID } from '../openwebui/names.ts';
import { agentId as agentIdSchema } from '../settings/valve-kinds.ts';
import type { Valves } from '../settings/valves.ts';
import { checkGuestLink, openLink } from './gateway-checks.ts';
import { helloIfInstalled, savedValves } from './host-checks.ts';
import type { Setup } from './setup.ts';
import { signIn } from './sign-in.ts';

export type GuestsOptions = { agent: string | undefined; yes: boolean };

function agentToConfine(typed: string | undefined, valves: Valves): string {
  const { data: agentId, error } = agentIdSchema.safeParse(typed ?? valves.GUEST_AGENT_ID);
  if (error) throw new Error("An agent's id has only letters, digits, _ and -.");
  if (agentId === valves.AGENT_ID || agentId === valves.TITLE_GEN_AGENT_ID)
    throw new Error(`"${agentId}" is in use as AGENT_ID or TITLE_GEN_AGENT_ID. Guests need another agent.`);
  return agentId;
}

async function agrees({ terminal }: Setup): Promise<boolean> {
  if (!terminal.canAsk) throw new Error('Nothing was changed. Run this in a terminal to be asked, or add --yes.');
  return terminal.confirm('Go ahead?', 'no');
}

async function setUp(setup: Setup, link: GatewayLink, valves: Valves, options: GuestsOptions): Promise<void> {
  const { terminal } = setup;
  const agentId = agentToConfine(options.agent, valves);
  const roster = await readRoster(link);
  const before = confinementOf(roster, agentId);
  const confined = before?.gaps.length === 0;
  // An agent for one person is no reason to let everybody in.
  const forEveryone = agentId === valves.GUEST_AGENT_ID;

  if (confined) terminal.print(`The agent "${agentId}" is confined already, and stays as it is.`);
  else {
    const what = before ? `changes the agent "${agentId}" (${before.gaps.join('; ')})` : `adds the agent "${agentId}"`;
    terminal.print(`On the Gateway, this ${what}. It sets agents.entries.${agentId} in ${roster.path}:\n`);
    terminal.print(`${JSON.stringify(confinedEntry(roster, agentId), null, 2)}\n`);
  }
  if (forEveryone) terminal.print(`In Open WebUI, it lets every user pick "${DEFAULT_MODEL.name}".`);
  if ((forEveryone || !confined) && !options.yes && !(await agrees(setup)))
    return terminal.print('Nothing was changed.');

  const anyone = new AdminApi(await setup.owuiBaseUrl());
  const admin = forEveryone ? await signIn(setup, await anyone.about(), 'open the model to all users') : undefined;
  if (!confined) await confine(link, roster, agentId);
  const gaps = confinementOf(await readRoster(link), agentId)?.gaps ?? ['the Gateway does not list it'];
  if (gaps.length > 0) throw new Error(`The agent is still not confined: ${gaps.join('; ')}. Edit ${roster.path}.`);
  await admin?.openModelToAll(DEFAULT_MODEL_ID);
  await checkGuestLink(setup);
  terminal.print(
    forEveryone
      ? `Done. Users who are not owners now chat with the agent "${agentId}".`
      : `Done. Give it to a user in the valve USER_AGENTS, as <email>=${agentId}.`,
  );
}

/** Makes a confined agent for guests, after showing what that changes. */
export async function guests(setup: Setup, options: GuestsOptions): Promise<void> {
  const hello = await helloIfInstalled(new Host(await setup.owuiBaseUrl(), setup.secret));
  if (!hello) throw new Error('Claw\'s functions do not answer. Start "claw-webui" first, or run "claw-webui doctor".');
  const link = await openLink(setup);
  await setUp(setup, link, savedValves(hello.valves, setup).valves, options).finally(() => link.stop());
}
