import { z } from 'zod';
import { reasonOf } from '../log.ts';
import { compilePattern } from './pattern.ts';

// Each message here is a remedy, shown after the valve's name.

export const text = z.string('Enter text').trim();

export const onOff = z.boolean('Switch it on or off');

export function wholeNumber(least: number, most: number): z.ZodInt {
  const remedy = `Enter a whole number from ${least} to ${most}`;
  return z.int(remedy).min(least, remedy).max(most, remedy);
}

export const agentId = text
  .toLowerCase()
  .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, 'Enter the id of an agent, as "openclaw agents list" shows it');

export const list = text.toLowerCase().transform((typed) => typed.split(/[\s,;]+/).filter(Boolean));

/** Separators alone are refused: they would read as "not set", which lets in more people. */
export const people = text
  .regex(/^$|[^\s,;]/, 'Enter user ids or emails with commas between them, or nothing')
  .pipe(list);

const PAIRS_REMEDY = 'Enter pairs such as ada@example.com=ada, with commas between them, or nothing';

export const peopleWithAgents = text
  .transform((typed) =>
    typed
      .split('=')
      .map((part) => part.trim())
      .join('='),
  )
  .pipe(list)
  .transform((pairs) => pairs.map((pair) => /^(?<person>.+)=(?<agentId>.+)$/.exec(pair)?.groups))
  .pipe(z.array(z.object({ person: z.string(), agentId }, PAIRS_REMEDY)));

export const webAddress = text.refine(
  (typed) => typed === '' || (/^https?:\/\/[^\s/]\S*$/i.test(typed) && URL.canParse(typed)),
  'Enter an address that starts with https:// or http://, or nothing',
);

export function pattern(flags = '') {
  return text.transform((typed, context) => {
    try {
      return typed === '' ? undefined : compilePattern(typed, flags);
    } catch (error) {
      const cause = reasonOf(error).split(': ').at(-1);
      context.addIssue(`Enter a regular expression in Python's syntax, or nothing (${cause})`);
      return z.NEVER;
    }
  });
}
