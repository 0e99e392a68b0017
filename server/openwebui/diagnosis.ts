// What the host function's hello says is wrong, each with its remedy.

import { createHash } from 'node:crypto';
import { type FunctionSet, type FunctionSource, MARKER } from './function-source.ts';
import type { HostHello } from './host.ts';
import { HOST_FUNCTION_ID, ORIGINAL_PIPE_ID } from './names.ts';

export const INSTALL = 'Run "claw-webui install"';

export const HOST_FUNCTION_SILENT = `Claw's function ${HOST_FUNCTION_ID} is switched off, missing or broken. Plain chat works, but without the Status dialog, question and approval cards, files, titles and replies that the agent starts. Switch it on in Admin Panel > Functions, or run "claw-webui doctor".`;

/** About the function as Open WebUI stores it. */
export function functionFault(
  hello: HostHello,
  fingerprint: string,
  { id, content }: FunctionSource,
): string | undefined {
  const stored = hello.functions[id];
  if (!stored) return `It is missing. ${INSTALL}.`;
  if (!stored.active)
    return `It is switched off. Switch it on in Admin Panel > Functions, or ${INSTALL.toLowerCase()}.`;
  const marker = stored.manifest[MARKER];
  if (marker === undefined)
    return `Another function has taken its id. Delete that one in Admin Panel > Functions, then ${INSTALL.toLowerCase()}.`;
  if (marker !== fingerprint) return `It is of another version, or holds another SERVER_URL. ${INSTALL} to update it.`;
  if (stored.digest !== createHash('sha256').update(content).digest('hex'))
    return `Its code was edited by hand. ${INSTALL} to overwrite the edit. Its valves stay.`;
  return undefined;
}

export const areStored = (hello: HostHello, { fingerprint, functions }: FunctionSet): boolean =>
  functions.every((source) => !functionFault(hello, fingerprint, source));

/** A worker mounts our routes when it starts, or at its own next event, which may be long in coming. */
export function workersFault(answers: (HostHello | undefined)[], fingerprint: string): string | undefined {
  const isSure = (hello: HostHello | undefined): boolean =>
    hello?.fingerprint === fingerprint && (hello.workers === 1 || hello.started_with === fingerprint);
  if (answers.every(isSure)) return undefined;
  return `Open WebUI runs several workers, and not all may have loaded this version of ${HOST_FUNCTION_ID}. Restart Open WebUI.`;
}

export function internalsFault(missing: string[]): string | undefined {
  if (missing.length === 0) return undefined;
  return `This Open WebUI lacks ${missing.join(', ')}. Plain chat works, but Claw's features that need these do not. Update claw-webui, or use Open WebUI 0.12.4.`;
}

export function originalFault({ functions }: HostHello): string | undefined {
  if (!functions[ORIGINAL_PIPE_ID]?.active) return undefined;
  return `The function ${ORIGINAL_PIPE_ID} is switched on. It uses the same sessions as Claw, so both may write a reply into a chat. Switch it off in Admin Panel > Functions, and restart Open WebUI.`;
}
