/** Invisible, no white space to the Gateway's patterns, and kept by its normalising. */
const WORD_JOINER = '\u2060';
/** The Gateway drops these before it looks for commands, which would join a command's halves. */
const CONTROL_CHARACTERS = /[^\P{Cc}\t\n\r]/gu;
/** It also reads a command after a `[label]`, and after the two characters `\n`. A longer path is none. */
const COMMAND_SLASH = /(?<=^|[\s\]]|\\n)\/(?=[^\s/:*>\u2060][^\s/:]*(?:[\s:]|$))/gu;

/** The same words, in which the Gateway finds no command or directive. It obeys those even mid-sentence. */
export function withoutCommands(text: string): string {
  return text.replace(CONTROL_CHARACTERS, '').replace(COMMAND_SLASH, `/${WORD_JOINER}`);
}

/** For a whole message, whose start has commands of its own: `! <shell command>`, and words such as "stop". */
export const asPlainMessage = (text: string): string => WORD_JOINER + withoutCommands(text);

/** The Gateway loads any image that a prompt names by its path, unless the agent is confined. */
export const withoutPaths = (text: string): string => text.replace(/[\\/~]/g, ' ');
