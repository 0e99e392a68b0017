import { confine, readRoster } from '../../server/gateway/confinement.ts';
import type { GatewayLink } from '../../server/gateway/link.ts';
import { test as base } from '../cli/command.ts';
import { gatewayRequest } from '../stack/gateway-client.ts';
import type { Account } from '../stack/open-webui-client.ts';
import { expect } from '../support/index.ts';
import { OwuiHandle } from '../support/owui.ts';
import { attachToStack } from '../support/stack.ts';

const link: Pick<GatewayLink, 'request'> = {
  request: async (method, params, schema) =>
    schema.parse(await gatewayRequest(attachToStack().gateway, method, params)),
};

/** As `claw-webui guests` does it. */
export const addConfinedAgent = async (agentId: string) => confine(link, await readRoster(link), agentId);

/** Closes the default model to users again, and removes these agents. */
export async function removeGuests(...agentIds: string[]): Promise<void> {
  await setAccess('openclaw.default');
  const { gateway } = attachToStack();
  for (const { id } of (await readRoster(link)).agents)
    if (agentIds.includes(id)) await gatewayRequest(gateway, 'agents.delete', { agentId: id });
  // The Gateway answers before it has let go of the agent's database, and cannot list sessions until it has.
  await expect(() => gatewayRequest(gateway, 'sessions.list')).toPass();
}

export async function setAccess(id: string, ...userIds: string[]): Promise<void> {
  const { url, admin } = attachToStack().owui;
  const access_grants = userIds.map((principal_id) => ({ principal_type: 'user', principal_id, permission: 'read' }));
  await new OwuiHandle(url, admin).request('POST', '/api/v1/models/model/access/update', { id, access_grants });
}

export const test = base.extend<{
  guest: OwuiHandle;
  sessionsOf(account: Account, chatId?: string): Promise<string[]>;
}>({
  guest: ({ owui, stack }, use) => use(owui.as(stack.owui.user)),

  sessionsOf: ({ gateway }, use) =>
    use(async ({ id }, chatId = '') => {
      const search = `${id}-${chatId}`;
      const { sessions } = await gateway.request<{ sessions: { key: string }[] }>('sessions.list', { search });
      return sessions.map(({ key }) => key).sort();
    }),
});
