import { z } from 'zod';
import type { GatewayLink } from './link.ts';

/** `default` leaves it to the agent's own configuration. */
export const PERMISSION_MODES = ['default', 'read-only', 'guarded', 'workspace', 'full'] as const;
export type PermissionMode = (typeof PERMISSION_MODES)[number];

export async function setPermissionMode(
  link: Pick<GatewayLink, 'request'>,
  key: string,
  mode: PermissionMode,
): Promise<void> {
  await link.request('sessions.patch', { key, permissionMode: mode === 'default' ? null : mode }, z.unknown());
}
