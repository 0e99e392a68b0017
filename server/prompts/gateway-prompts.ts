import type { ChatContext } from '../chats/context.ts';
import { servesGuest } from '../chats/guests.ts';
import { readAutomation } from '../gateway/automations.ts';
import { keepRead } from '../gateway/keep-read.ts';
import { isTick } from '../gateway/notices.ts';
import { declinePrompt, type GatewayPrompt, parsePromptPush, pendingPrompts } from '../gateway/prompts.ts';
import { DEEPEST_NESTING } from '../gateway/subagents.ts';
import { reasonOf } from '../log.ts';
import { API_CHAT_PREFIX, isSavedChat } from '../openwebui/names.ts';
import { subagentName } from '../reply/card.ts';
import type { PromptPlace } from '../store/prompts.ts';

/** Keeps the store in step with what the Gateway's runs wait for. `tell` puts a note into a session's running reply. */
export function followGatewayPrompts(context: ChatContext, tell: (sessionKey: string, text: string) => void): void {
  const { link, prompts, log, closing } = context;
  const fail = (error: unknown): void => {
    if (link.state.up && !closing.aborted) log.warn(`Could not follow a question or approval: ${reasonOf(error)}`);
  };
  /** Those that wait, whether or not they are ours. */
  const known = new Set(prompts.all.flatMap(({ kind, id }) => (kind === 'marked' ? [] : id)));
  /** A list can be older than the pushes that arrive while it is on its way. */
  const pushedSinceAsking = new Set<string>();
  let [listing, missed] = [false, false];

  async function open(prompt: GatewayPrompt): Promise<void> {
    if (known.has(prompt.id)) return;
    known.add(prompt.id);
    try {
      const place = await placeOf(context, prompt);
      if (!known.has(prompt.id)) return;
      if (!place) {
        // Another client may be about to decide it, so it is not ours to deny.
        if (prompt.kind === 'approval')
          log.info({ approvalId: prompt.id }, 'An approval waits outside our chats. See "openclaw approvals pending".');
        return;
      }
      const obstacle = obstacleTo(context, prompt, place);
      if (!obstacle) return prompts.add({ ...prompt, ...place });
      tell(place.sessionKey, obstacle);
      await declinePrompt(link, prompt);
    } catch (error) {
      known.delete(prompt.id);
      missed = true;
      fail(error);
    }
  }

  function close(id: string): void {
    known.delete(id);
    prompts.remove(id);
  }

  const readAgain = keepRead(link, { signal: closing, fail }, async () => {
    if (!link.state.up) return;
    pushedSinceAsking.clear();
    [listing, missed] = [true, true];
    const pending = await pendingPrompts(link).finally(() => {
      listing = false;
    });
    missed = false;
    for (const id of known) if (!pushedSinceAsking.has(id) && !pending.some((prompt) => prompt.id === id)) close(id);
    await Promise.all(pending.filter(({ id }) => !pushedSinceAsking.has(id)).map(open));
  });

  link.on('frame', (event, payload) => {
    // The Gateway drops these pushes when a connection is slow.
    if (isTick(event) && (missed || known.size > 0)) readAgain();
    const push = parsePromptPush(event, payload);
    if (!push) return;
    if (listing) pushedSinceAsking.add(push.id);
    if (push.prompt) void open(push.prompt);
    else close(push.id);
  });
}

/** The chat from which the asking session descends, or to which its automation reports. */
async function placeOf(context: ChatContext, prompt: GatewayPrompt): Promise<PromptPlace | undefined> {
  const { chatStore, sessions, prompts, link } = context;
  let key = prompt.sessionKey;
  let asker: string | undefined;
  if (prompt.automationId && !chatStore.session(key ?? '')) {
    const automation = await readAutomation(link, prompt.automationId);
    [key, asker] = [automation.sessionKey, `Automation: ${automation.name}`];
  }
  for (let depth = 0; key && depth < DEEPEST_NESTING; depth += 1) {
    const session = chatStore.session(key);
    if (session)
      return { chatId: session.chatId, sessionKey: key, userId: prompts.senderOf(key)?.id ?? session.ownerId, asker };
    const row = await sessions.describe(key);
    asker ??= row?.label ? `Sub-agent: ${subagentName(row.label, undefined)}` : 'Sub-agent';
    key = row?.spawnedBy;
  }
  return undefined;
}

/** Why nobody could ever answer, in words for the chat. */
function obstacleTo(context: ChatContext, { kind }: GatewayPrompt, place: PromptPlace): string | undefined {
  if (place.chatId.startsWith(API_CHAT_PREFIX)) return 'A call of the API cannot be asked anything.';
  if (kind === 'question') return undefined;
  const declined = kind === 'approval' ? 'A request for approval was denied' : 'A request for a secret was cancelled';
  if (servesGuest(context, place.sessionKey)) return `${declined}: only the agent's owners may answer one.`;
  return isSavedChat(place.chatId) ? undefined : `${declined}: a temporary chat cannot show one. Use a saved chat.`;
}
