/** A session's key is `agent:<agent id>:<name>`. */
export const agentIdOf = (sessionKey: string): string => sessionKey.split(':')[1] ?? '';
