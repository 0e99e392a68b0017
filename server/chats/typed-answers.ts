import { answerPrompt, declinePrompt } from '../gateway/prompts.ts';
import { finalRefusal } from '../gateway/sessions.ts';
import { answersIn } from '../reply/answers.ts';
import { note } from '../reply/notes.ts';
import type { ChatContext } from './context.ts';
import type { LiveReply, SavedReply } from './live-reply.ts';
import { isCommand, type Turn } from './turn.ts';

const TAKEN = 'Sent as your answer. The reply above goes on.';
export const WITHHELD =
  'The agent was waiting for a secret, so this message was not passed on and the request was cancelled. If the message holds the secret, delete it and replace the secret.';

/**
 * What a new turn means for the session's questions, before the turn is stored. A run that waits for an answer would
 * keep the turn waiting too, so the turn is marked to go first.
 */
export function meetQuestions({ prompts, turns }: ChatContext, saved: SavedReply): SavedReply {
  const { sessionKey, chatId } = saved;
  if (!saved.turn) return saved;
  const turn = { ...saved.turn, history: withoutWithheld(saved.turn.history) };
  prompts.removeWhere((prompt) => prompt.kind === 'marked' && prompt.chatId === chatId && turn.kind !== 'answer');
  const asked = prompts.all.find(
    ({ kind, ...place }) =>
      (kind === 'question' || kind === 'secret') &&
      place.sessionKey === sessionKey &&
      place.userId === turn.user.id &&
      !place.asker,
  );
  if (!asked) return { ...saved, turn };
  const withheld = asked.kind === 'secret';
  if (withheld) turns.setAside(saved);
  return { ...saved, answers: { id: asked.id, withheld }, turn: withheld ? { ...turn, text: '' } : turn };
}

/**
 * A withheld message stays in the chat, and so comes with every later turn. It is blanked before that turn is stored,
 * and not with the other unanswered ones in `recap.ts`, so that the secret never reaches our store.
 */
export function withoutWithheld(history: Turn['history']): Turn['history'] {
  const isNotice = (index: number): boolean =>
    history[index]?.role === 'assistant' && history[index].text.includes(WITHHELD);
  return history.map((message, index) => (isNotice(index + 1) ? { ...message, text: '' } : message));
}

/** Settles the question that a turn was sent to. True if that was all the turn had to do, and its reply has ended. */
export async function passAnswer(context: ChatContext, live: LiveReply): Promise<boolean> {
  const { link, prompts, turns } = context;
  const { saved } = live;
  const { answers, turn } = saved;
  const prompt = answers && prompts.get(answers.id);
  const answered =
    prompt?.kind === 'question' &&
    turn !== undefined &&
    canAnswer(context, saved, turn) &&
    (await isAccepted(answerPrompt(link, prompt, answersIn(prompt.questions, turn.text))));
  if (prompt && prompt.kind !== 'marked') {
    if (!answered) await isAccepted(declinePrompt(link, prompt));
    prompts.remove(prompt.id);
  }
  const over = answered || answers?.withheld === true;
  if (answered) turns.setAside(saved);
  if (over) live.apply(note('answer', answered ? TAKEN : WITHHELD), { type: 'end', outcome: 'done' });
  live.update({ answers: undefined });
  return over;
}

/** Only words can be an answer, and an edit or a regeneration belongs to another branch than the question. */
function canAnswer({ turns }: ChatContext, { id, chatId }: SavedReply, turn: Turn): boolean {
  const isPlain = turn.kind === 'message' && turn.images.length + turn.files.length === 0 && !isCommand(turn);
  const beside = turns.under(chatId, turn.follows ?? null);
  return isPlain && beside.every((other) => other.id === id || other.userMessageId === null);
}

const isAccepted = (request: Promise<void>): Promise<boolean> =>
  request.then(
    () => true,
    (error: unknown) => (finalRefusal(error) === undefined ? Promise.reject(error) : false),
  );
