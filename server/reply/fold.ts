import { mediaPart, withMedia } from './media.ts';
import { append, nextId, replace, withoutWithdrawn } from './parts.ts';
import type { CompactionPart, Ending, NotePart, Part, Reply, RunEvent } from './reply.ts';
import { mediaPathsIn, shownText } from './shown-text.ts';
import {
  openText,
  startsWith,
  withdraw,
  withMore,
  withParagraph,
  withPreamble,
  withSegment,
  withWholeText,
} from './text.ts';
import { closeOpenTools, withToolEvent } from './tools.ts';

/** The one way from events to a reply. A part that an event leaves alone keeps its identity. */
export function fold(reply: Reply, event: RunEvent): Reply {
  const progressed = (parts: readonly Part[]): Reply =>
    parts === reply.parts ? reply : { ...reply, parts, waiting: undefined };
  switch (event.type) {
    case 'text':
      return progressed(withSegment(reply, event.segment, event.all));
    case 'more-text':
      return progressed(withMore(reply, event.segment, event.text));
    case 'preamble':
      return progressed(withPreamble(reply, event.text));
    case 'whole-text':
      return progressed(withWholeText(reply, event.all));
    case 'withdraw':
      return { ...reply, parts: withdraw(reply) };
    case 'paragraph':
      return event.text ? progressed(withParagraph(reply, event.text)) : reply;
    case 'reasoning':
      return event.text.trim() ? progressed(withReasoning(reply.parts, event.text, event.at)) : reply;
    case 'tool-start':
    case 'tool-progress':
    case 'tool-result':
      return progressed(withToolEvent(reply.parts, event));
    case 'compaction':
      return progressed(withCompaction(reply.parts, event.part));
    case 'media':
      return { ...reply, parts: withMedia(reply.parts, event.part) };
    case 'note':
      return { ...reply, parts: withNote(reply.parts, event.part, event.afterId) };
    case 'plan':
      return { ...reply, plan: event.steps };
    case 'embed':
      return { ...reply, embeds: [...(reply.embeds ?? []), event.url] };
    case 'usage':
      return { ...reply, usage: event.usage };
    case 'waiting':
      return event.text === reply.waiting ? reply : { ...reply, waiting: event.text };
    case 'model-failure':
      return { ...reply, cause: event.cause };
    case 'interrupted':
      return interrupt(reply);
    case 'end':
      return end(reply, event);
  }
}

export const foldAll = (reply: Reply, events: readonly RunEvent[]): Reply => events.reduce(fold, reply);

export const hasText = (reply: Reply): boolean =>
  reply.parts.some((part) => part.kind === 'text' && shownText(part.text, reply.state !== 'running') !== '');

/** The agent has said or done something that is worth a message. */
export const hasContent = (reply: Reply): boolean =>
  reply.parts.some((part) => part.kind === 'tool' || part.kind === 'media') || hasText(reply);

/** All that the agent said, as one text. */
export function textOf(reply: Reply): string {
  const open = reply.state === 'running' ? openText(reply) : undefined;
  const texts = reply.parts.map((part) => (part.kind === 'text' ? shownText(part.text, part !== open) : ''));
  return texts.filter(Boolean).join('\n\n');
}

function withReasoning(parts: readonly Part[], text: string, at: number): readonly Part[] {
  const last = parts.at(-1);
  if (last?.kind === 'reasoning' && startsWith(last.text, text)) return parts;
  if (last?.kind === 'reasoning' && startsWith(text, last.text)) return replace(parts, { ...last, text, endedAt: at });
  return append(parts, { kind: 'reasoning', id: nextId(parts, 'reasoning'), text, startedAt: at, endedAt: at });
}

function withCompaction(parts: readonly Part[], added: CompactionPart): readonly Part[] {
  const known = parts.find((part) => part.kind === 'compaction' && (part.id === added.id || part.state === 'running'));
  return known ? replace(parts, { ...added, id: known.id }) : append(parts, added);
}

function withNote(parts: readonly Part[], note: NotePart, afterId: string | undefined): readonly Part[] {
  if (parts.some((part) => part.id === note.id)) return parts;
  const after = parts.findIndex((part) => part.id === afterId);
  return parts.toSpliced(after < 0 ? parts.length : after + 1, 0, note);
}

/** Text that was still streaming is lost to the agent, which will say it again. */
function interrupt(reply: Reply): Reply {
  const parts = closeOpenTools(withdraw(reply), 'interrupted');
  return { ...reply, parts, state: 'running', error: undefined, resumedAfter: withoutWithdrawn(parts).at(-1)?.id };
}

function end(reply: Reply, { outcome, error }: Ending): Reply {
  const cutShort = outcome === 'done' ? undefined : openText(reply);
  const closed = closeOpenTools(reply.parts, 'missing').map((part): Part => {
    if (part.kind === 'compaction' && part.state === 'running')
      return { ...part, state: outcome === 'failed' ? 'failed' : 'stopped' };
    if (part === cutShort) return { kind: 'text', id: part.id, text: shownText(part.text, false) };
    return part.kind === 'text' && part.withdrawn ? { kind: 'text', id: part.id, text: part.text } : part;
  });
  const paths = reply.parts.flatMap((part) => (part.kind === 'text' ? mediaPathsIn(part.text) : []));
  const parts = paths.map(mediaPart).reduce(withMedia, closed);
  return {
    ...reply,
    parts,
    state: outcome,
    waiting: undefined,
    error: outcome === 'failed' ? explain(error, reply.cause) : undefined,
  };
}

/** The Gateway's message names only the class of a failure; the provider's own says what to fix. */
function explain(error: string | undefined, cause: string | undefined): string {
  const message = error?.replace(/^⚠️\s*/, '').trim() || 'The run failed.';
  const detail = cause?.replace(/^⚠️\s*/, '').trim();
  return detail && !message.includes(detail) ? `${message} (${detail})` : message;
}
