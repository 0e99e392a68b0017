import type { Step } from '../stack/model/script.ts';

export type Scene = {
  /** The two lines of its suggestion. The first is also the chat's title. */
  title: [string, string];
  prompt: string;
  /** What plays it, if more than the prompt's own words should. */
  trigger?: RegExp;
  /** The tools really run, on `workspace/`, so the words must match what they return. */
  calls: Step[][];
  /** The runs that it leads to, such as a sub-agent's or the answer to your next message. */
  sequels?: { trigger: RegExp; calls: Step[][] }[];
};

/** Text at the pace of a real model. */
export function say(text: string, everyMs = 25): Step {
  return { tokens: text.split(/(?<=\s)/), everyMs };
}

export function run(command: string): Step {
  return { tools: [{ name: 'exec', args: { command } }] };
}
