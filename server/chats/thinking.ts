import type { Send } from '../gateway/sessions.ts';
import { clamp, levelOf, refusedLevels, THINKING_LEVELS } from '../gateway/thinking-levels.ts';
import { note } from '../reply/notes.ts';
import { type Ending, emptyReply } from '../reply/reply.ts';
import type { Valves } from '../settings/valves.ts';
import { type Fact, fact } from '../store/facts.ts';
import { isFirstInSession } from '../store/session-marks.ts';
import { secondTryOf } from '../store/turns.ts';
import type { ChatContext } from './context.ts';
import type { LiveReply } from './live-reply.ts';
import { isCommand, type Turn } from './turn.ts';

/** What a user typed or picked. `default` is the absence of a choice. */
export function askedLevel(
  { chipThinking: chip, paramsThinking: params }: Pick<Turn, 'chipThinking' | 'paramsThinking'>,
  valves: Pick<Valves, 'override_advanced_params'>,
): string | undefined {
  return (valves.override_advanced_params ? [chip, params] : [params, chip])
    .map((word) => word?.trim())
    .find((word) => word && word.toLowerCase() !== 'default');
}

/** The fields of a send that depend on the thinking level. The session must have its model by now. */
export async function thinkingFor(
  context: ChatContext,
  live: LiveReply,
  turn: Turn,
): Promise<Partial<Pick<Send, 'thinking' | 'runId'>>> {
  const { sessionKey, id } = live.saved;
  const word = askedLevel(turn, context.valves.current);
  const noteOnce = (text: string): void => {
    if (isFirstInSession(context.database, sessionKey, text)) live.apply(note('thinking', text));
  };
  if (wasTakenBack(context, live)) {
    noteOnce(`This model does not support thinking level '${word}', using its default instead.`);
    return { runId: secondTryOf(id) };
  }
  if (!word || isCommand(turn)) return {};
  const asked = levelOf(word);
  if (!asked) {
    noteOnce(`'${word}' is not a thinking level, so none was set. Use one of: ${THINKING_LEVELS.join(', ')}.`);
    return {};
  }
  const thinking = clamp(asked, await levelsOf(context, sessionKey, turn));
  if (thinking !== asked)
    noteOnce(`This model does not support thinking level '${asked}', using '${thinking}' instead.`);
  return { thinking };
}

/** The session knows best, because `/model` changes its model behind the picker's back. */
async function levelsOf(context: ChatContext, sessionKey: string, turn: Turn): Promise<string[]> {
  const listed = context.catalog.resolve(turn.modelId);
  const session = await context.sessions.describe(sessionKey);
  const model = session?.model ? `${session.modelProvider}/${session.model}` : listed.model;
  const learned = learnedLevels(context, model ?? turn.modelId).get();
  if (learned && learned.bootId === context.link.bootId) return learned.levels;
  return session?.thinkingLevels ?? listed.thinkingLevels;
}

/**
 * For a turn whose run is over. If the Gateway refused its level, this remembers the model's real ones, empties the
 * reply and returns true: the turn is then to be prepared and sent again, which happens only once.
 */
export function takeBackIfLevelRefused(context: ChatContext, live: LiveReply, ending: Ending): boolean {
  const { sessionKey, id, turn, runIds } = live.saved;
  if (!turn || runIds.includes(secondTryOf(id)) || !askedLevel(turn, context.valves.current)) return false;
  const refused = refusedLevels(live.reply, ending);
  if (!refused || isCommand(turn)) return false;
  learnedLevels(context, refused.model).set({ bootId: context.link.bootId, levels: refused.levels });
  context.chatStore.rememberRun(sessionKey, id);
  live.show(emptyReply);
  return true;
}

/** Only a turn that was taken back is prepared after its run is over. */
const wasTakenBack = ({ chatStore }: ChatContext, { saved }: LiveReply): boolean =>
  chatStore.knowsRun(saved.sessionKey, saved.id);

/** Kept until the Gateway restarts, as an upgrade or a new config can give a model more levels. */
const learnedLevels = ({ database }: ChatContext, model: string): Fact<{ bootId?: string; levels: string[] }> =>
  fact(database, `thinking-levels:${model}`);
