import { z } from 'zod';

/** Why the Gateway link is not up. `remedy` is shown in the terminal and in the chat. */
export type LinkFault = { kind: 'down' | 'token' | 'pairing' | 'protocol' | 'scopes' | 'refused'; remedy: string };

const refusalSchema = z.object({
  message: z.string(),
  gatewayCode: z.string().optional(),
  details: z.object({ code: z.string().optional(), requestId: z.string().optional() }).catch({}),
});

export function down(url: string): LinkFault {
  return {
    kind: 'down',
    remedy: `The OpenClaw Gateway is not answering at ${url}. Start it with "openclaw gateway run", or correct GATEWAY_URL.`,
  };
}

export function lacksScopes(missing: string[]): LinkFault {
  return {
    kind: 'scopes',
    remedy: `The Gateway did not grant ${missing.join(', ')}. Find "Claw for Open WebUI" in "openclaw devices list" and approve it with those scopes.`,
  };
}

export function faultOfConnectError(error: Error, url: string): LinkFault {
  const { message, gatewayCode, details } = refusalSchema.parse(error);
  if (details.code === 'PAIRING_REQUIRED') {
    const id = details.requestId ?? '<request id>';
    return {
      kind: 'pairing',
      remedy: `This server is not paired with the Gateway yet (request ${id}). On the Gateway's machine run "openclaw devices approve ${id}". No restart is needed.`,
    };
  }
  if (details.code === 'PROTOCOL_MISMATCH') {
    return {
      kind: 'protocol',
      remedy: 'The Gateway speaks another protocol than version 4. Update OpenClaw or claw-webui, whichever is older.',
    };
  }
  if (details.code?.startsWith('AUTH_')) {
    return {
      kind: 'token',
      remedy: `The Gateway refused our token (${details.code}). Set GATEWAY_TOKEN to gateway.auth.token from OpenClaw's config, and start claw-webui again.`,
    };
  }
  // The client itself refuses to send a token unencrypted to a public address.
  if (message.includes('SECURITY ERROR')) {
    return {
      kind: 'refused',
      remedy: `${url} would carry the token unencrypted. Use a wss:// address in GATEWAY_URL.`,
    };
  }
  if (gatewayCode === undefined || gatewayCode === 'UNAVAILABLE') return down(url);
  return { kind: 'refused', remedy: `The Gateway at ${url} refused the connection: ${message}. Check GATEWAY_URL.` };
}
