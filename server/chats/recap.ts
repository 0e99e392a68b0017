import type { Alignment } from './branches.ts';
import { WITHDRAWN } from './finish.ts';
import type { Turn } from './turn.ts';

type History = Turn['history'];

const OUT_OF_STEP =
  '[The user edited, deleted or regenerated earlier messages. Disregard your record of this conversation';
const CLOSING = '[The new message follows.]';

/**
 * A message that a filter refused, or that was stopped before it was sent, stays in the chat with no answer, and must
 * not reach the agent with the next one. It keeps its place, as the missed messages are counted from the end.
 */
export function passedOn(history: History, lastReachedUs: boolean): History {
  let answered = lastReachedUs;
  const newestFirst = history.toReversed().map((message) => {
    const isAnswer = message.role === 'assistant' && !message.text.includes(WITHDRAWN);
    const kept = isAnswer || (answered && message.role === 'user');
    answered = isAnswer && (answered || message.text.trim() !== '');
    return kept ? message : { ...message, text: '' };
  });
  return newestFirst.toReversed();
}

/** The part of the visible conversation that the session lacks. It goes into the message, so the session keeps it. */
export function recap(history: History, { unseen, outOfStep }: Alignment): string {
  const userPositions = history.flatMap((message, index) => (message.role === 'user' ? [index] : []));
  const missed =
    unseen === 0 ? [] : history.slice(userPositions.at(-unseen) ?? 0).filter((message) => message.text.trim());
  const transcript = missed.map(({ role, text }) => `${role === 'user' ? 'User' : 'Assistant'}: ${text}`).join('\n\n');
  if (!transcript) return outOfStep ? `${OUT_OF_STEP}; it starts again here.]` : '';
  const opening = outOfStep
    ? `${OUT_OF_STEP}; it now ends like this.]`
    : '[Earlier in this chat, which you have not seen:]';
  return [opening, transcript, CLOSING].join('\n\n');
}
