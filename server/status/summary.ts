import { isDeepStrictEqual } from 'node:util';
import { type CatalogModel, isAgentEntry } from '../chats/catalog.ts';
import { listen } from '../listen.ts';
import type { User } from '../openwebui/names.ts';
import { isOwner } from '../settings/owners.ts';
import { agentsOf } from './agents.ts';
import { backgroundOf } from './background.ts';
import { contextView } from './context.ts';
import { controlUiUrl } from './control-ui.ts';
import { type Feed, onRecords } from './feed.ts';
import type { OwnChat, ReplyChange, Sources } from './sources.ts';
import type { ChatView, PageView } from './views.ts';

export function watchPage({ link, valves, catalog, inbox, prompts }: Sources, user: User, feed: Feed<PageView>): void {
  const offered = (): CatalogModel[] =>
    catalog.models.filter(({ id }) => isOwner(user, valves.current) || !isAgentEntry(id));
  const publish = (): void =>
    feed.publish({
      // A turn's settings hold a system prompt, which may be an admin's.
      prompts: inbox.waitingFor(user).map((prompt) => ({ ...prompt, settings: undefined })),
      owner: isOwner(user, valves.current),
      gatewayFault: link.state.up ? undefined : link.state.fault.remedy,
      composerButton: valves.current.COMPOSER_STATUS_BUTTON,
      autoSend: valves.current.AUTO_SEND_WHILE_RUNNING,
      thinkingLevels: Object.fromEntries(offered().map((model) => [model.id, [...model.thinkingLevels]])),
    });
  listen(feed.signal, link, 'state', publish);
  listen(feed.signal, valves, 'change', publish);
  listen(feed.signal, catalog, 'change', publish);
  listen(feed.signal, prompts, 'change', publish);
  publish();
}

function viewOfReplies({ chats }: Sources, chatId: string): Pick<ChatView, 'takeControlUrl' | 'hasQueued'> {
  const open = chats.running(chatId);
  const takeControlUrl = open
    .flatMap(({ reply }) => reply.parts)
    .map((part) => (part.kind === 'note' ? part.url : undefined))
    .findLast((url) => url !== undefined && /^https?:\/\//i.test(url));
  return { takeControlUrl, hasQueued: open.length > 1 };
}

function runningCount(sources: Sources, chatId: string): number {
  return [
    ...sources.records.subagents.list(chatId).filter((child) => child.state === 'running'),
    ...backgroundOf(sources, chatId).filter((item) => item.running && item.type !== 'agent'),
    ...agentsOf(sources, chatId).filter((agent) => agent.running),
  ].length;
}

export function watchChat(sources: Sources, user: User, chat: OwnChat, feed: Feed<ChatView>): void {
  const { records, valves, chats } = sources;
  const { chatId, sessionKey } = chat;
  let replies = viewOfReplies(sources, chatId);
  function publish(): void {
    replies = viewOfReplies(sources, chatId);
    const owner = isOwner(user, valves.current);
    feed.publish({
      context: contextView(records, chat),
      running: runningCount(sources, chatId),
      thinking: records.thinking.get(chatId, user.id)?.level,
      ...replies,
      controlUiUrl: owner ? controlUiUrl(valves.current.CONTROL_UI_URL, sessionKey) : undefined,
    });
  }
  onRecords(sources, chatId, feed.signal, publish);
  listen(feed.signal, valves, 'change', publish);
  listen(feed.signal, chats, 'reply', (change: ReplyChange): void => {
    if (change.chatId === chatId && !isDeepStrictEqual(viewOfReplies(sources, chatId), replies)) publish();
  });
  publish();
}
