import { type Confinement, confinementOf, readRoster } from '../gateway/confinement.ts';
import { agentIdOf } from '../gateway/session-key.ts';
import { reasonOf } from '../log.ts';
import type { User } from '../openwebui/names.ts';
import { agentOf, guestsCommand, isOwner } from '../settings/owners.ts';
import type { LiveValves } from '../settings/valves.ts';
import type { ChatStore } from '../store/chats.ts';
import { type Fact, fact } from '../store/facts.ts';
import type { PromptStore } from '../store/prompts.ts';
import { isAgentEntry } from './catalog.ts';
import type { ChatContext } from './context.ts';
import { TurnRefusal } from './turn.ts';

/** Which agent answers a turn, and with whose rights. */
export type Seat = { agentId: string; guest: boolean };

/**
 * A turn is a guest's if its sender is one, or the chat's owner: a guest can write anything into their own chat, and
 * sees all that it starts. `chatOwner` is undefined if Open WebUI could not say.
 */
export async function seatFor(
  context: ChatContext,
  { sender, chatOwner }: { sender: User; chatOwner: User | undefined },
  modelId: string,
): Promise<Seat> {
  const valves = context.valves.current;
  const picked = isAgentEntry(modelId) ? context.catalog.resolve(modelId).agentId : undefined;
  const guest = [sender, chatOwner].find((user) => user && !isOwner(user, valves));
  if (!guest && chatOwner) return { agentId: picked ?? agentOf(sender, valves) ?? valves.AGENT_ID, guest: false };

  const agentId = (guest && agentOf(guest, valves)) ?? valves.GUEST_AGENT_ID;
  if (picked && picked !== agentId)
    throw new TurnRefusal("Only this agent's owners may use it, and not in a guest's chat. Pick OpenClaw · Default.");
  if (agentId === valves.AGENT_ID) {
    throw new TurnRefusal(
      "Guests cannot use the owners' agent. An admin can name another in the valve GUEST_AGENT_ID or USER_AGENTS.",
    );
  }
  const confinement = await currentConfinement(context, agentId);
  if (confinement?.gaps.length === 0) return { agentId, guest: true };
  const lack = confinement ? 'The agent for guests is not confined' : 'There is no agent for guests yet';
  throw new TurnRefusal(
    `${lack}, so only owners may use OpenClaw. An admin can run "${guestsCommand(agentId, valves)}", or name owners in the valve OWNER_USERS.`,
  );
}

/** The session is a guest's, or whoever sent its latest turn is no owner any more. */
export function servesGuest(
  {
    chatStore,
    prompts,
    valves,
  }: { chatStore: Pick<ChatStore, 'isGuests'>; prompts: Pick<PromptStore, 'senderOf'>; valves: LiveValves },
  sessionKey: string,
): boolean {
  const sender = prompts.senderOf(sessionKey);
  return chatStore.isGuests(sessionKey) || (sender !== undefined && !isOwner(sender, valves.current));
}

/** As of the last turn that a guest sent to this agent. */
const knownConfinement = ({ database }: ChatContext, agentId: string): Fact<Confinement | null> =>
  fact(database, `confinement:${agentId}`);

export const guestWorkspace = (context: ChatContext, sessionKey: string): string | undefined =>
  knownConfinement(context, agentIdOf(sessionKey)).get()?.workspace;

/** While the Gateway is away the last answer stands, so that a guest's turn waits for it like any other. */
async function currentConfinement(context: ChatContext, agentId: string): Promise<Confinement | null> {
  const known = knownConfinement(context, agentId);
  try {
    known.set(confinementOf(await readRoster(context.link), agentId) ?? null);
  } catch (error) {
    if (context.link.state.up || !known.get())
      throw new TurnRefusal(`The agent for guests could not be checked. ${reasonOf(error)}`);
  }
  return known.get() ?? null;
}
