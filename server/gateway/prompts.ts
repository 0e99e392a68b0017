import { z } from 'zod';
import { lenient, maybeText } from '../lenient.ts';
import type { Answers } from '../reply/answers.ts';
import { type Question, questionsSchema } from '../reply/questions.ts';
import type { GatewayLink } from './link.ts';

export const DECISIONS = ['deny', 'allow-once', 'allow-always'] as const;
export type Decision = (typeof DECISIONS)[number];

export type Approval = {
  kind: 'approval';
  of: 'exec' | 'plugin';
  title: string;
  description?: string;
  /** The command, or a plugin's details. The Gateway has masked secrets and escaped invisible characters. */
  subject?: string;
  facts: [name: string, value: string][];
  warnings: string[];
  decisions: Decision[];
};

/** Something for which a run waits on a person. */
export type GatewayPrompt = { id: string; sessionKey?: string; automationId?: string } & (
  | { kind: 'question'; questions: Question[] }
  | { kind: 'secret'; questions: Question[]; name: string; reason?: string; hosts: string[]; replaces: boolean }
  | Approval
);

type Link = Pick<GatewayLink, 'request' | 'offers'>;

const RESOLVED = ['question.resolved', 'exec.approval.resolved', 'plugin.approval.resolved'];
const texts = z.array(z.string()).catch([]);
const anything = z.unknown();

const secretSchema = z.object({
  isSecret: z.literal(true),
  secretStore: lenient(z.object({ name: z.string(), reason: maybeText, allowedHosts: texts })),
  secretStoreExisting: z.unknown().optional(),
});

const questionSchema = z
  .object({ id: z.string(), sessionKey: maybeText, questions: z.array(z.unknown()) })
  .transform(({ id, sessionKey, questions: raw }): GatewayPrompt | undefined => {
    const questions = questionsSchema.safeParse(raw).data;
    const secret = raw.map((question) => secretSchema.safeParse(question).data).find(Boolean);
    if (!questions || !secret) return questions && { kind: 'question', id, sessionKey, questions };
    const { name = '', reason, allowedHosts: hosts = [] } = secret.secretStore ?? {};
    return { kind: 'secret', id, sessionKey, questions, name, reason, hosts, replaces: !!secret.secretStoreExisting };
  });

const requestSchema = z.object({
  sessionKey: maybeText,
  cronExecutionSource: lenient(z.object({ jobId: z.string() })),
  allowedDecisions: lenient(z.array(z.string())),
  scope: lenient(z.record(z.string(), z.unknown())),
  command: maybeText,
  cwd: maybeText,
  host: maybeText,
  nodeId: maybeText,
  envKeys: texts,
  warningText: maybeText,
  commandAnalysis: lenient(z.object({ warningLines: texts })),
  title: maybeText,
  description: maybeText,
  detail: maybeText,
  severity: maybeText,
  pluginId: maybeText,
  toolName: maybeText,
});

const approvalSchema = (of: Approval['of']): z.ZodType<GatewayPrompt> =>
  z.object({ id: z.string(), request: requestSchema }).transform(({ id, request }): GatewayPrompt => {
    const { allowedDecisions: allowed = DECISIONS, scope = {} } = request;
    const facts = Object.entries({
      Folder: request.cwd,
      Machine: request.nodeId ?? request.host,
      Environment: request.envKeys.join(', '),
      Plugin: request.pluginId,
      Tool: request.toolName,
      Scope: Object.entries(scope)
        .map(([name, value]) => `${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
        .join(', '),
    });
    const severity = request.severity === 'critical' ? 'The plugin marks this as critical.' : undefined;
    return {
      ...{ kind: 'approval', of, id, sessionKey: request.sessionKey, automationId: request.cronExecutionSource?.jobId },
      title: of === 'exec' ? 'Run this command?' : (request.title ?? 'Allow this action?'),
      description: request.description,
      subject: of === 'exec' ? request.command : request.detail,
      facts: facts.filter((fact): fact is [string, string] => Boolean(fact[1])),
      warnings: [severity, request.warningText, ...(request.commandAnalysis?.warningLines ?? [])].flatMap(
        (warning) => warning || [],
      ),
      decisions: DECISIONS.filter((decision) => decision === 'deny' || allowed.includes(decision)),
    };
  });

/** By the start of the names of their events and methods. */
const SCHEMAS = new Map<string, z.ZodType<GatewayPrompt | undefined>>([
  ['question', questionSchema],
  ['exec.approval', approvalSchema('exec')],
  ['plugin.approval', approvalSchema('plugin')],
]);

/** A prompt that has begun to wait, or only the id of one that was answered, cancelled or has expired. */
export function parsePromptPush(event: string, payload: unknown): { id: string; prompt?: GatewayPrompt } | undefined {
  if (RESOLVED.includes(event)) return z.object({ id: z.string() }).safeParse(payload).data;
  const schema = event.endsWith('.requested') ? SCHEMAS.get(event.replace('.requested', '')) : undefined;
  const prompt = schema?.safeParse(payload).data;
  return prompt && { id: prompt.id, prompt };
}

/** Of all sessions, ours or not. */
export async function pendingPrompts(link: Link): Promise<GatewayPrompt[]> {
  const listSchema = z.union([
    z.array(anything),
    z.object({ questions: z.array(anything) }).transform(({ questions }) => questions),
  ]);
  const lists = [...SCHEMAS].map(async ([family, schema]) => {
    const listed = link.offers(`${family}.list`) ? await link.request(`${family}.list`, {}, listSchema) : [];
    return listed.flatMap((entry) => schema.safeParse(entry).data ?? []);
  });
  return (await Promise.all(lists)).flat();
}

export async function answerPrompt(
  link: Link,
  { id, questions }: { id: string; questions: readonly Question[] },
  values: Answers,
): Promise<void> {
  const answers = Object.fromEntries(questions.map((question, index) => [question.id, values[index] ?? []]));
  await link.request('question.resolve', { id, answers: { answers } }, anything);
}

export async function decidePrompt(
  link: Link,
  { id, of }: Approval & { id: string },
  decision: Decision,
): Promise<void> {
  await link.request(`${of}.approval.resolve`, { id, decision }, anything);
}

/** Denies an approval, and leaves a question unanswered. Either way the run goes on. */
export async function declinePrompt(link: Link, prompt: GatewayPrompt): Promise<void> {
  if (prompt.kind === 'approval') await decidePrompt(link, prompt, 'deny');
  else await link.request('question.resolve', { id: prompt.id, cancel: true }, anything);
}
