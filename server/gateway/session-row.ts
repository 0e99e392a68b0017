import { z } from 'zod';
import { lenient, maybeFlag, maybeNumber, maybeText } from '../lenient.ts';

export const thinkingLevelsSchema = lenient(z.array(z.object({ id: z.string() }).transform((level) => level.id)));

export const sessionRowSchema = z.object({
  key: z.string(),
  sessionId: maybeText,
  /** `running`, `done`, `failed`, `killed`, or on later Gateways `queued` and `interrupted`. */
  status: maybeText,
  /** Missing from `sessions.describe`. */
  hasActiveRun: maybeFlag,
  activeRunIds: lenient(z.array(z.string())),
  activeLeafEntryId: maybeText,
  lastRunId: maybeText,
  lastRunError: maybeText,
  archived: maybeFlag,
  label: maybeText,
  spawnedBy: maybeText,
  modelProvider: maybeText,
  model: maybeText,
  modelOverrideSource: maybeText,
  permissionMode: maybeText,
  agentRuntime: lenient(z.object({ id: z.string() })),
  thinkingLevels: thinkingLevelsSchema,
  /** Context in use. */
  totalTokens: maybeNumber,
  /** The size of the context window. */
  contextTokens: maybeNumber,
  /** These three cover the last run only. */
  inputTokens: maybeNumber,
  outputTokens: maybeNumber,
  estimatedCostUsd: maybeNumber,
  goal: lenient(
    z.object({
      id: maybeText,
      objective: maybeText,
      status: z.string(),
      tokensUsed: maybeNumber,
      tokenBudget: maybeNumber,
    }),
  ),
  createdAt: maybeNumber,
  updatedAt: maybeNumber,
  startedAt: maybeNumber,
  endedAt: maybeNumber,
  runtimeMs: maybeNumber,
});

export type SessionRow = z.infer<typeof sessionRowSchema>;

export function isBusy(row: SessionRow | undefined): boolean {
  return row?.hasActiveRun ?? ['active', 'running', 'streaming', 'queued'].includes(row?.status ?? '');
}

export const modelOf = ({ model, modelProvider }: SessionRow): string | undefined =>
  model && (modelProvider ? `${modelProvider}/${model}` : model);
