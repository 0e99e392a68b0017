import { textField } from '../../reply/json.ts';
import type { ToolPart } from '../../reply/reply.ts';
import { isListed } from '../../settings/owners.ts';
import type { LiveValves, Pattern } from '../../settings/valves.ts';
import type { LiveReply } from '../live-reply.ts';
import { commandsIn } from './shell-commands.ts';
import { watchTools } from './watch-tools.ts';

/** The ids are the client's word, and go into an address. A temporary chat's does not pass. */
const PLAIN_ID = /^[\w-]{1,128}$/;
const MOST_COMMANDS = 500;

function matchesCall(pattern: Pattern, { name, args }: Pick<ToolPart, 'name' | 'args'>): boolean {
  const commands = [...new Set(commandsIn(textField(args, 'command') ?? ''))].slice(0, MOST_COMMANDS);
  return [name, ...commands].some((text) => pattern.find(text) !== undefined);
}

/** Adds the admin's own page to a user's reply, at its first matching tool call. */
export function embedLiveView(valves: Pick<LiveValves, 'current'>, live: LiveReply): void {
  const { LIVE_VIEW_URL: address, LIVE_VIEW_TOOLS: pattern, LIVE_VIEW_USERS: users } = valves.current;
  const { turn, chatId, messageId } = live.saved;
  if (!address || !pattern || !turn || !PLAIN_ID.test(chatId) || !PLAIN_ID.test(messageId)) return;
  if (users.length > 0 ? !isListed(turn.user, users) : turn.guest) return;

  const url = address.replaceAll('{chat_id}', chatId).replaceAll('{message_id}', messageId);
  const tried = new Set<string>();
  watchTools(live, (tool) => {
    if (live.reply.embeds?.length || tried.has(tool.id)) return;
    // A result can come before the start that has the arguments.
    if (tool.args !== undefined) tried.add(tool.id);
    if (matchesCall(pattern, tool)) live.apply({ type: 'embed', url });
  });
}
