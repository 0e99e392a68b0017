/** What the status row says while a reply cannot go on. */
export const WAITS = {
  queued: 'Queued: waiting for the agent to finish…',
  reconnecting: 'Reconnecting to the OpenClaw Gateway…',
  restarting: 'The OpenClaw Gateway is restarting. This message will be sent when it is back…',
  resuming: 'The OpenClaw Gateway restarted. Resuming…',
};
