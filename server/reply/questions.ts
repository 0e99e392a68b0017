import { z } from 'zod';
import { textField } from './json.ts';
import type { ToolPart } from './reply.ts';

/** `value` is what the agent is told, where that is not the label. */
export type Option = Readonly<{ label: string; description?: string; value?: string }>;

/** All of its texts are plain text. */
export type Question = Readonly<{
  id: string;
  header: string;
  text: string;
  options: readonly Option[];
  multiple: boolean;
  /** An answer need not be one of the options. */
  free: boolean;
  /** A page that the question is about. */
  url?: string;
}>;

const MOST_QUESTIONS = 10;
/** The second is Claude Code's own. */
const ASKING_TOOLS = ['ask_user', 'AskUserQuestion'];

const optionSchema = z.union([
  z.string().transform((label): Option => ({ label })),
  z.object({ label: z.string(), description: z.string().optional().catch(undefined) }),
]);

/** The Gateway, its tools and an agent's own JSON name a few of the fields differently. */
export const questionsSchema = z
  .array(
    z.object({
      questionId: z.string().catch(''),
      header: z.string().catch(''),
      question: z.string(),
      options: z.array(optionSchema).catch([]),
      multiSelect: z.boolean().catch(false),
      isOther: z.boolean().optional().catch(undefined),
      allow_other: z.boolean().catch(true),
      url: z.httpUrl().optional().catch(undefined),
    }),
  )
  .min(1)
  .max(MOST_QUESTIONS)
  .transform((questions) =>
    questions.map((asked): Question => {
      const options = distinct(asked.options);
      // The Gateway, which alone gives ids, takes other answers only where it says so.
      const free = options.length === 0 || (asked.isOther ?? (asked.allow_other && !asked.questionId));
      const { questionId: id, header, question: text, multiSelect: multiple, url } = asked;
      return { id, header, text, options, multiple, free, url };
    }),
  );

const askedSchema = z.object({ questions: questionsSchema });

export const questionsIn = (value: unknown): Question[] => askedSchema.safeParse(value).data?.questions ?? [];

export function distinct(options: readonly Option[]): Option[] {
  const byLabel = Map.groupBy(options, ({ label }) => label.trim().toLowerCase());
  byLabel.delete('');
  return [...byLabel.values()].flatMap((alike) => alike.slice(0, 1));
}

export const openQuestion = (text: string): Question => ({
  id: '',
  header: '',
  text,
  options: [],
  multiple: false,
  free: true,
});

/** What a tool call asks of the user, and what came of it. Undefined for a call that asks nothing. */
export function exchangeOf({ name, args, result }: ToolPart): { questions: Question[]; outcome?: string } | undefined {
  if (name === 'secrets' && textField(args, 'action') === 'request') {
    const lines = [`Secret needed: ${textField(args, 'name') ?? ''}`, textField(args, 'reason')];
    const outcome =
      result && (/"status": ?"stored"/.test(result.text) ? 'The secret was stored.' : 'No secret was given.');
    return { questions: [openQuestion([...lines, NEVER_IN_A_MESSAGE].filter(Boolean).join('\n'))], outcome };
  }
  const questions = ASKING_TOOLS.includes(name) ? questionsIn(args) : [];
  if (questions.length === 0) return undefined;
  const unanswered = result && (result.outcome !== 'ok' || /"status": "no_answer"\s*\}\s*$/.test(result.text));
  // A line for each answer comes before the same again as JSON.
  const summary = result?.text.split('\n\n{\n')[0]?.replaceAll('\n', '; ');
  return { questions, outcome: result && (unanswered ? 'Not answered.' : `Answer: ${summary}`) };
}

export const NEVER_IN_A_MESSAGE = 'Never type a secret into a message: the chat would keep it.';
