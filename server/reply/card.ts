import { parseJson, textField } from './json.ts';
import type { ToolPart } from './reply.ts';
import { cut, MOST_RESULT_CHARACTERS } from './tools.ts';

/** A tool call as people see it, in the chat and in the drawer. */
export type Card = Readonly<{
  name: string;
  /** Always valid JSON. */
  input: string;
  /** Undefined while the tool runs. */
  output: string | undefined;
  failed: boolean;
}>;

export const SPAWN_TOOL = 'sessions_spawn';
/** Stands for a sub-agent's result that its parent passed over in silence. */
export const SUBAGENT_RESULT_TOOL = 'subagent_result';

const MOST_INPUT_CHARACTERS = 3000;
const MOST_NAME_CHARACTERS = 60;
const TASK_LINES = 3;
const ENDINGS = {
  missing: '(no result -- the run ended first)',
  interrupted: '(interrupted -- the reply continues when the run resumes)',
};
/** By the Gateway's reason for refusing a command. Its other reasons are shown in its own words. */
const DENIALS = new Map([
  ['user-denied', 'Not run: it was denied.'],
  ['approval-timeout', 'Not run: nobody approved it in time.'],
]);

export function cardOf(tool: ToolPart): Card {
  const card = tool.name === SPAWN_TOOL ? spawnCard(tool) : plainCard(tool);
  const outcome = tool.result?.outcome;
  if (outcome === 'missing' || outcome === 'interrupted') {
    const output = [tool.result?.text.trimEnd(), ENDINGS[outcome]].filter(Boolean).join('\n');
    return { ...card, name: `${card.name} ❌`, output, failed: true };
  }
  if (!card.failed) return card;
  return {
    ...card,
    name: `${card.name} ❌`,
    output: denialOf(tool) ?? cut(`❌ tool call failed\n${card.output}`, MOST_RESULT_CHARACTERS),
  };
}

export function subagentName(label: string | undefined, task: string | undefined): string {
  const firstSentence = task
    ?.trim()
    .slice(0, 500)
    .split(/(?<=[.!?])\s|(?<=[。！？])|\n/)[0];
  return cut(label?.trim().replace(/\s+/g, ' ') || firstSentence || 'Sub-agent', MOST_NAME_CHARACTERS);
}

/** What a `sessions_spawn` call asked for, and what came of it. */
export function spawnOf(tool: ToolPart): { name: string; task: string; childSessionKey?: string; refusal?: string } {
  const task = textField(tool.args, 'task') ?? '';
  const result = parseJson(tool.result?.text);
  const started = textField(result, 'status') === 'accepted' || (result === undefined && tool.result?.outcome === 'ok');
  return {
    name: subagentName(textField(tool.args, 'label'), task),
    task,
    childSessionKey: started ? textField(result, 'childSessionKey') : undefined,
    refusal: tool.result && !started ? (textField(result, 'error') ?? tool.result.text) : undefined,
  };
}

function denialOf({ args, result }: ToolPart): string | undefined {
  const [, reason = '', command] = /^Exec denied \([^,)]*id=[\w-]+, ([\w-]+)\): (.*)$/s.exec(result?.text ?? '') ?? [];
  // A command that ran can print the same words.
  return command?.trim() === textField(args, 'command')?.trim() ? DENIALS.get(reason) : undefined;
}

function plainCard({ name, args, progress, result }: ToolPart): Card {
  const input = fittedJson(args ?? {});
  return {
    name: name === SUBAGENT_RESULT_TOOL ? `Sub-agent: ${textField(args, 'name')}` : cut(name, MOST_NAME_CHARACTERS),
    // Any output would turn the card green, so what a running command prints is shown with its input.
    input: progress ? JSON.stringify({ ...(JSON.parse(input) as object), 'output so far': progress }) : input,
    output: result?.text,
    failed: result?.outcome === 'failed',
  };
}

function spawnCard(tool: ToolPart): Card {
  const { name, task, refusal } = spawnOf(tool);
  const lines = task.split('\n').filter((line) => line.trim());
  const summary = lines.slice(0, TASK_LINES).join('\n') + (lines.length > TASK_LINES ? '\n…' : '');
  return {
    name: `🤖 ${name}`,
    input: fittedJson({ task: summary }),
    output: tool.result && (refusal === undefined ? `Started: ${name}` : `Not started: ${refusal}`),
    failed: refusal !== undefined,
  };
}

/** Shortens the longest strings until the whole fits, so that every argument stays in view. */
function fittedJson(args: unknown): string {
  const value = typeof args === 'object' && !Array.isArray(args) ? args : { input: args };
  for (let longest = MOST_INPUT_CHARACTERS; longest >= 20; longest = Math.floor(longest * 0.8)) {
    const json = JSON.stringify(value, (_key, field: unknown) =>
      typeof field === 'string' ? cut(field, longest) : field,
    );
    if (json.length <= MOST_INPUT_CHARACTERS) return json;
  }
  // Too many values to fit: the start of it all, as one string, which escaping can double.
  return JSON.stringify({ input: cut(JSON.stringify(value), MOST_INPUT_CHARACTERS / 2 - 20) });
}
