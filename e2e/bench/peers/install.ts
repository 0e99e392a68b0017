import { readFileSync } from 'node:fs';
import type { GatewayAddress } from '../../stack/gateway-client.ts';
import type { OwuiHandle } from '../../support/owui.ts';

export const MODELS = {
  claw: 'openclaw.default',
  v1: 'openclaw/main',
  instant: 'plain.instant',
  statuses: 'plain.statuses',
  relay: 'plain.relay',
};

const FUNCTIONS = { plain: 'plain_pipes.py', dialog: 'dialog_action.py' };
const NO_CHORES = { ENABLE_TITLE_GENERATION: false, ENABLE_TAGS_GENERATION: false, ENABLE_FOLLOW_UP_GENERATION: false };

/** Sets the peers up in Open WebUI at their best, and returns how to remove them. */
export async function installPeers(
  owui: OwuiHandle,
  gateway: GatewayAddress,
  relayUrl: string,
): Promise<() => Promise<void>> {
  const post = (path: string, body?: object) => owui.request('POST', path, body);
  const connections = await owui.request<object>('GET', '/openai/config');
  const chores = await owui.request<object>('GET', '/api/v1/tasks/config');
  await post('/api/v1/tasks/config/update', { ...chores, ...NO_CHORES });
  await post('/openai/config/update', {
    ENABLE_OPENAI_API: true,
    OPENAI_API_BASE_URLS: [`${gateway.url.replace(/^ws/, 'http')}/v1`],
    OPENAI_API_KEYS: [gateway.token],
    OPENAI_API_CONFIGS: {},
  });
  for (const [id, file] of Object.entries(FUNCTIONS)) {
    const content = readFileSync(new URL(file, import.meta.url), 'utf8').replace('{relay}', relayUrl);
    await post('/api/v1/functions/create', { id, name: id, content, meta: {} });
    await post(`/api/v1/functions/id/${id}/toggle`);
  }
  const ours = await owui.request<{ meta: { capabilities: object } }>('GET', `/api/v1/models/model?id=${MODELS.claw}`);
  const peers = Object.values(MODELS).filter((id) => id !== MODELS.claw);
  const meta = { capabilities: ours.meta.capabilities, actionIds: ['dialog'] };
  for (const id of peers) await post('/api/v1/models/create', { id, name: id, params: {}, meta });

  return async () => {
    for (const id of peers) await post('/api/v1/models/model/delete', { id });
    for (const id of Object.keys(FUNCTIONS)) await owui.request('DELETE', `/api/v1/functions/id/${id}/delete`);
    await post('/openai/config/update', connections);
    await post('/api/v1/tasks/config/update', chores);
  };
}
