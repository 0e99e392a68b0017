/** As in `server/reply/card.ts`. */
const MARK = '🤖 ';

/** Undefined for the card of any other tool. */
export const subagentNameOf = (cardName: string): string | undefined =>
  cardName.startsWith(MARK) ? cardName.slice(MARK.length) : undefined;
