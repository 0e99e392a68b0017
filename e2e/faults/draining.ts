import { poll } from '../support/poll.ts';
import type { StackHandle } from '../support/stack.ts';

/** Sends the Gateway SIGTERM, and resolves once it takes no new run. It has `stopped` when its runs are over. */
export async function startDraining(stack: StackHandle): Promise<{ stopped: Promise<void> }> {
  const stopped = stack.stop('gateway', 'SIGTERM');
  await poll(async () => (await fetch(`http://127.0.0.1:${stack.gateway.port}/readyz`)).ok).toBe(false);
  return { stopped };
}
