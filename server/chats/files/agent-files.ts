import { createReadStream } from 'node:fs';
import { unstoredFileAddress } from '../../gateway/media.ts';
import { MEGABYTE } from '../../limits.ts';
import { reasonOf } from '../../log.ts';
import { putFile } from '../../openwebui/files.ts';
import { hasFault } from '../../openwebui/host.ts';
import { API_CHAT_PREFIX } from '../../openwebui/names.ts';
import { namedFiles } from '../../reply/media.ts';
import type { Ending, MediaPart } from '../../reply/reply.ts';
import type { ChatContext } from '../context.ts';
import { guestWorkspace } from '../guests.ts';
import type { LiveReply } from '../live-reply.ts';
import { readAtMost } from './bytes.ts';
import { guestMayHave } from './guest-files.ts';
import { findInFolder } from './media-dir.ts';
import { withStoredCopies } from './stored-copies.ts';

type Source = { chunks: AsyncIterable<Uint8Array> | null; mimeType?: string };
type Fetched = Pick<MediaPart, 'file' | 'problem'>;

const NOT_FOUND = 'file-not-found';
const NOT_FOR_GUESTS = "a guest gets only files in the agent's workspace, and this reply names another";
const MOST_MEGABYTES = 50;
const DOWNLOAD_MS = 120_000;

/** Makes each file that a finished run names a file of the chat's owner, or says in the reply why not. */
export async function collectFiles(context: ChatContext, live: LiveReply, ending: Ending): Promise<void> {
  const { saved } = live;
  // An API caller gets text only.
  if (live.ended || saved.chatId.startsWith(API_CHAT_PREFIX)) return;
  // The Gateway stores what a path names only for a message that was sent to it and answered to the end.
  const storesPaths = saved.origin === 'user' && ending.outcome === 'done';
  const ofGuest = context.chatStore.isGuests(saved.sessionKey);
  const allowed = (part: MediaPart, among: MediaPart[]): boolean =>
    !ofGuest || guestMayHave(guestWorkspace(context, saved.sessionKey), part, among);
  const named = namedFiles(live.reply);
  const isExpected = (part: MediaPart): boolean => (storesPaths || !part.path) && allowed(part, named);
  const files = await withStoredCopies(context, saved, named, isExpected);
  for (const part of files.filter(({ file }) => !file)) {
    if (!allowed(part, files)) {
      live.apply({ type: 'media', part: { ...part, problem: NOT_FOR_GUESTS } });
      continue;
    }
    const fetched = await fetchFile(context, live, part).catch((error: unknown): Fetched => {
      context.closing.throwIfAborted();
      context.log.warn({ sessionKey: saved.sessionKey }, `Could not attach a file: ${reasonOf(error)}`);
      return { problem: hasFault(error, 'absent') ? "Claw's host function is not running" : 'the transfer failed' };
    });
    live.apply({ type: 'media', part: { ...part, problem: undefined, ...fetched } });
  }
}

async function fetchFile(context: ChatContext, live: LiveReply, part: MediaPart): Promise<Fetched> {
  const source = await open(context, live.saved.sessionKey, part);
  if (!source) return { problem: explain(part) };
  const bytes = await readAtMost(source.chunks, MOST_MEGABYTES * MEGABYTE);
  if (!bytes) return { problem: `it is over ${MOST_MEGABYTES} MB` };
  const file = { name: part.name, mimeType: source.mimeType, bytes };
  // An upload that failed may have stored the file, so it is not repeated.
  return context.hostRetry.run({ mostAbsences: 4 }, () => putFile(context.host, live.saved, file));
}

async function open(context: ChatContext, sessionKey: string, part: MediaPart): Promise<Source | undefined> {
  const { link, valves, chatStore, closing } = context;
  // The other two sources reach beyond the workspace.
  const storedOnly = chatStore.isGuests(sessionKey);
  // The Gateway stores only some types of file, and no script or archive. It does serve those from the workspace.
  const unstored = part.path && part.problem !== NOT_FOUND ? unstoredFileAddress(sessionKey, part.path) : undefined;
  const address = part.storedAt ?? (storedOnly ? undefined : unstored);
  if (address) {
    const response = await link.fetch(address, AbortSignal.any([closing, AbortSignal.timeout(DOWNLOAD_MS)]));
    if (response.ok) return { chunks: response.body, mimeType: response.headers.get('content-type') ?? undefined };
    await response.body?.cancel();
  }
  if (storedOnly) return undefined;
  // The transcript keeps only the name of a file that the Gateway did not find.
  const name = part.path ?? (part.problem ? part.name : undefined);
  const path = name && (await findInFolder(valves.current.MEDIA_DIR, name));
  return path ? { chunks: createReadStream(path) } : undefined;
}

function explain({ problem, storedAt, path }: MediaPart): string {
  if (problem === NOT_FOUND) return 'there is no such file';
  if (problem) return `the Gateway could not store it (${problem})`;
  if (storedAt) return 'the Gateway no longer has it';
  return path ? 'the Gateway did not find it, or may not share it' : 'the Gateway did not store it';
}
