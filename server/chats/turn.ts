import { createHash } from 'node:crypto';
import { withoutAdditions } from '../openwebui/additions.ts';
import type { User } from '../openwebui/names.ts';
import { type Attached, revisedReplyOf, type TurnRequest } from '../openwebui/turn-request.ts';

export type Image = { url: string; name: string | undefined };

/** What a user asked for, as Open WebUI's filters left it. */
export type Turn = {
  user: User;
  /** It runs with a guest's rights. */
  guest: boolean;
  /** One of the catalog's ids; a preset has been resolved to it. */
  modelId: string;
  /** `guided` is a regeneration with instructions, `continue` is Continue Response, and `answer` comes from a card. */
  kind: 'message' | 'guided' | 'continue' | 'answer';
  userMessageId: string | undefined;
  /** The message that the agent's context must end with. Null at the start of a chat; undefined if the caller did not say. */
  follows: string | null | undefined;
  text: string;
  images: Image[];
  /** All else that was attached to this message. */
  files: Attached[];
  system: string;
  voice: boolean;
  codeInterpreter: boolean;
  chipThinking: string | undefined;
  paramsThinking: string | undefined;
  /** The end of the conversation before this message. */
  history: { role: 'user' | 'assistant'; text: string }[];
};

/** Why a turn may not run, in words for its sender. */
export class TurnRefusal extends Error {}

export function turnOf(request: TurnRequest, guest: boolean): Turn {
  const { user_message: message, newest, assistant_message_id: continued } = request;
  const regenerated = revisedReplyOf(request);
  const { text, system, history } = withoutAdditions(request);
  const kind = request.isAnswer ? 'answer' : continued ? 'continue' : regenerated ? 'guided' : 'message';
  return {
    user: request.user,
    guest,
    modelId: request.model,
    kind,
    userMessageId: message.id,
    follows: continued ?? regenerated ?? (message.id ? (message.parentId ?? null) : undefined),
    text: kind === 'continue' ? '' : text,
    images: continued ? [] : imagesOf(request),
    files: kind === 'message' ? request.files : [],
    system,
    voice: request.features.voice === true,
    codeInterpreter: request.features.code_interpreter === true,
    chipThinking: request.claw?.thinking,
    paramsThinking: request.reasoning_effort,
    history: continued && newest.role === 'assistant' ? [...history, { role: 'assistant', text }] : history,
  };
}

/** A content block has no name. The uploads have, and are in the same order unless a filter added or removed one. */
function imagesOf({ newest, uploads }: TurnRequest): Image[] {
  const urls = newest.content.flatMap((block) => block.image_url ?? []);
  const named = uploads.filter(
    ({ type, content_type }) => type === 'image' || /^image\/(?!svg)/.test(content_type ?? ''),
  );
  return urls.map((url, index) => ({ url, name: named.length === urls.length ? named[index]?.name : undefined }));
}

export const looksLikeCommand = (text: string): boolean => /^\s*\/[\w:.-]+(\s|$)/.test(text);

/** The Gateway only sees a command at the very start of a message, so nothing may be put before one. */
export const isCommand = (turn: Turn): boolean => !turn.guest && looksLikeCommand(turn.text);

/** The same parts always give the same id, in the form of a UUID. */
export function idFrom(...parts: string[]): string {
  const hex = createHash('sha256').update(JSON.stringify(parts)).digest('hex');
  return hex.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, '$1-$2-$3-$4-$5');
}
