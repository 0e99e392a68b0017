import { agentIdOf } from '../gateway/session-key.ts';

const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi;

/** The Control UI's short route to a session. Undefined without the valve `CONTROL_UI_URL`. */
export function controlUiUrl(base: string, sessionKey: string): string | undefined {
  const agentId = agentIdOf(sessionKey);
  const id = sessionKey.match(UUID)?.at(-1)?.replaceAll('-', '');
  return base && agentId && id ? `${base}/chat/${encodeURIComponent(agentId)}/${id}` : undefined;
}
