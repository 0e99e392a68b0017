import { modelOf, type SessionRow } from '../gateway/session-row.ts';
import type { ChatContext } from './context.ts';
import type { Turn } from './turn.ts';

/** The model that will answer. The session knows best, because `/model` changes it behind the picker's back. */
export async function sessionModel(
  { sessions, catalog }: ChatContext,
  sessionKey: string,
  turn: Turn,
): Promise<{ model: string | null; session: SessionRow | undefined }> {
  const session = await sessions.describe(sessionKey);
  return {
    session,
    model: (session && modelOf(session)) || catalog.resolve(turn.modelId).model,
  };
}
