import type { RunEvent } from './reply.ts';

/** A reply shows each note once, by `name`. */
export const note = (name: string, text: string): RunEvent => ({
  type: 'note',
  part: { kind: 'note', id: `note:${name}`, text },
});
