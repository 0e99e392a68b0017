import { type GatewayAddress, gatewayRequest } from '../stack/gateway-client.ts';

/** A run or command that a test leaves behind would wake the agent in a later one, and hold up the Gateway's shutdown. */
export async function endLeftovers(gateway: GatewayAddress): Promise<void> {
  const [{ sessions }, { tasks }] = await Promise.all([
    gatewayRequest<{ sessions: { key: string }[] }>(gateway, 'sessions.list', { activeOnly: true }),
    // OpenClaw 2026.10 has no task list.
    gatewayRequest<{ tasks: { id: string }[] }>(gateway, 'tasks.list', { status: 'running' }).catch(() => ({
      tasks: [],
    })),
  ]);
  // Each may end by itself first.
  await Promise.allSettled([
    ...sessions.map(({ key }) => gatewayRequest(gateway, 'sessions.abort', { key })),
    ...tasks.map(({ id }) => gatewayRequest(gateway, 'tasks.cancel', { taskId: id })),
  ]);
}
