import { randomUUID } from 'node:crypto';
import type { Chats } from '../chats/chats.ts';
import type { ChatContext } from '../chats/context.ts';
import type { LiveReply } from '../chats/live-reply.ts';
import { asPlainMessage } from '../gateway/plain-text.ts';
import { agentIdOf } from '../gateway/session-key.ts';
import { isSavedChat, type User } from '../openwebui/names.ts';
import { type TurnRequest, turnRequestSchema } from '../openwebui/turn-request.ts';
import { type Answers, answerText } from '../reply/answers.ts';
import { note } from '../reply/notes.ts';
import { splitAtMarker } from '../reply/question-marker.ts';
import { shownText } from '../reply/shown-text.ts';
import type { MarkedPrompt, PromptPlace } from '../store/prompts.ts';

type Asked = MarkedPrompt & PromptPlace;

const KEPT_MS = 24 * 3600_000;
/** An answer to a marker is a message, and the Gateway's transcript keeps every message. */
const USE_THE_STORE =
  'I will not type a secret into this chat. Request it with your `secrets` tool, which stores it without showing it to you. If you have no such tool, tell me where to put it myself.';

/** Offers a card for the question with which a finished reply ends. */
export function recordMarked({ prompts }: ChatContext, { saved, reply }: LiveReply): void {
  const { id, chatId, sessionKey, messageId, model, turn } = saved;
  if (reply.state !== 'done' || saved.deleted || !isSavedChat(chatId)) return;
  const marked = reply.parts
    .flatMap((part) => (part.kind === 'text' ? splitAtMarker(shownText(part.text, true), true) : []))
    .find(({ questions }) => questions.length > 0);
  if (!marked) return;
  prompts.removeWhere((older) => older.kind === 'marked' && older.sessionKey === sessionKey);
  prompts.add({
    ...{ kind: 'marked', id, chatId, sessionKey, messageId, model },
    userId: prompts.senderOf(sessionKey)?.id ?? saved.userId,
    questions: marked.questions,
    secret: marked.secret,
    expiresAt: Date.now() + KEPT_MS,
    settings: turn && {
      modelId: turn.modelId,
      system: turn.system,
      chipThinking: turn.chipThinking,
      paramsThinking: turn.paramsThinking,
    },
  });
}

/** The answer starts a run that goes on in the message that asked, as Continue Response does. */
export async function answerMarked(
  context: ChatContext,
  chats: Pick<Chats, 'find' | 'submit'>,
  { prompt, user, answers }: { prompt: Asked; user: User; answers: Answers },
): Promise<void> {
  const answer = answerText(prompt.questions, answers);
  // The agent wrote the options, and the Gateway would obey a command in one, or the word "Stop".
  const message = prompt.secret ? USE_THE_STORE : asPlainMessage(answer);
  const request = requestFor(context, prompt, user, message);
  // A card's answer does not pass Open WebUI's own checks, and it can come a day after the question.
  if (!(await context.host.mayWrite(user.id, prompt.chatId, prompt.model)))
    throw new Error('You can no longer use this chat or its model. Ask its owner or an admin for access.');
  const asking = chats.find(prompt.id);
  await asking?.until(() => asking.closed, context.closing);
  const live = await chats.submit(request);
  const said = prompt.secret
    ? 'The agent was told to use its secret store.'
    : `Answer: ${answer.replaceAll('\n', '; ')}`;
  live.apply(note('answer', said));
}

function requestFor(
  { turns, catalog, chatStore }: ChatContext,
  prompt: Asked,
  user: User,
  content: string,
): TurnRequest {
  const { chatId, sessionKey, messageId, settings } = prompt;
  const asked = turns.get(sessionKey, prompt.id);
  const inUse = chatStore.session(sessionKey)?.model;
  const current = catalog.models.find((one) => one.model === inUse && one.agentId === agentIdOf(sessionKey));
  const request = turnRequestSchema.parse({
    ...{ task_id: randomUUID(), chat_id: chatId, message_id: messageId, assistant_message_id: messageId },
    ...{ user, stream: true, history: [], valves: {} },
    model: settings?.modelId ?? current?.id ?? prompt.model,
    picked_model: prompt.model,
    user_message: { id: asked?.userMessageId, parentId: asked?.aboveId },
    system: settings?.system,
    claw: { thinking: settings?.chipThinking },
    reasoning_effort: settings?.paramsThinking,
    newest: { role: 'user', content },
  });
  return { ...request, isAnswer: true };
}
