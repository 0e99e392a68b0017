import type { MediaPart, Part, Reply } from './reply.ts';
import { mediaPathsIn } from './shown-text.ts';

export function mediaPart(path: string): MediaPart {
  const name = path.split(/[\\/]/).at(-1) || path;
  return { kind: 'media', id: `media:${path}`, name, path };
}

/** The Gateway has said nothing yet about its copy. */
export const isAwaited = (part: MediaPart): boolean => !part.storedAt && !part.problem && !part.file;

/** The Gateway reports a failure under the file's name, cut short and without the signs that it finds unsafe. */
function isLabelOf(label: string, name: string): boolean {
  const letters = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
  return letters(name).startsWith(letters(label));
}

/** A stored copy has a name and no path, so it is matched to the first file of that name that still waits for one. */
export function withMedia(parts: readonly Part[], media: MediaPart): readonly Part[] {
  const files = parts.filter((part) => part.kind === 'media');
  const waiting = media.path ? [] : files.filter(isAwaited);
  const known =
    files.find((part) => part.id === media.id || (media.storedAt && part.storedAt === media.storedAt)) ??
    waiting.find((part) => part.name === media.name) ??
    (media.storedAt ? waiting.find((part) => !part.path) : undefined) ??
    (media.problem ? waiting.find((part) => isLabelOf(media.name, part.name)) : undefined) ??
    (media.problem || media.path
      ? files.find((part) => part.name === media.name && !(part.path && media.path))
      : undefined);
  if (!known) return [...parts, media];
  return parts.map((part) => (part === known ? { ...known, ...media, id: known.id } : part));
}

export const withAllMedia = (parts: readonly Part[], added: readonly MediaPart[]): MediaPart[] =>
  added.reduce(withMedia, parts).filter((part) => part.kind === 'media');

/** A reply's files, with those that so far only its text names. */
export function namedFiles({ parts }: Reply): MediaPart[] {
  const paths = parts.flatMap((part) => (part.kind === 'text' ? mediaPathsIn(part.text) : []));
  return withAllMedia(parts, paths.map(mediaPart));
}
