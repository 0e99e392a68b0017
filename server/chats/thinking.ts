import { clamp, levelOf, refusedLevels, THINKING_LEVELS } from '../gateway/thinking-levels.ts';
import { note } from '../reply/notes.ts';
import type { Ending } from '../reply/reply.ts';
import type { Valves } from '../settings/valves.ts';
import { type Fact, fact } from '../store/facts.ts';
import { MarkStore } from '../store/marks.ts';
import type { ChatContext } from './context.ts';
import type { LiveReply } from './live-reply.ts';
import { sessionModel } from './session-model.ts';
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

/** The level to send. The session must have its model by now. */
export async function thinkingFor(context: ChatContext, live: LiveReply, turn: Turn): Promise<string | undefined> {
  const { sessionKey, levelRefused } = live.saved;
  const word = askedLevel(turn, context.valves.current);
  const noteOnce = (text: string): void => {
    if (new MarkStore(context.database).claim(live.saved, text)) live.apply(note('thinking', text));
  };
  if (levelRefused) {
    noteOnce(`This model does not support thinking level '${word}', using its default instead.`);
    return undefined;
  }
  if (!word || isCommand(turn)) return undefined;
  const asked = levelOf(word);
  if (!asked) {
    noteOnce(`'${word}' is not a thinking level, so none was set. Use one of: ${THINKING_LEVELS.join(', ')}.`);
    return undefined;
  }
  const thinking = clamp(asked, await levelsOf(context, sessionKey, turn));
  if (thinking !== asked)
    noteOnce(`This model does not support thinking level '${asked}', using '${thinking}' instead.`);
  return thinking;
}

async function levelsOf(context: ChatContext, sessionKey: string, turn: Turn): Promise<string[]> {
  const { model, session } = await sessionModel(context, sessionKey, turn);
  const learned = learnedLevels(context, model ?? turn.modelId).get();
  if (learned && learned.bootId === context.link.bootId) return learned.levels;
  return session?.thinkingLevels ?? context.catalog.resolve(turn.modelId).thinkingLevels;
}

/** True if the Gateway refused the turn's level. The model's real ones are remembered, and its next try has none. */
export function learnFromRefusedLevel(context: ChatContext, live: LiveReply, ending: Ending): boolean {
  const { turn, levelRefused } = live.saved;
  if (!turn || levelRefused || isCommand(turn) || !askedLevel(turn, context.valves.current)) return false;
  const refused = refusedLevels(live.reply, ending);
  if (!refused) return false;
  learnedLevels(context, refused.model).set({ bootId: context.link.bootId, levels: refused.levels });
  live.update({ levelRefused: true });
  return true;
}

/** Kept until the Gateway restarts, as an upgrade or a new config can give a model more levels. */
const learnedLevels = ({ database }: ChatContext, model: string): Fact<{ bootId?: string; levels: string[] }> =>
  fact(database, `thinking-levels:${model}`);
