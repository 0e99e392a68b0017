import type { GatewayOptions } from '../stack/gateway.ts';

const networkSettings = /^(https?_proxy|no_proxy|NODE_EXTRA_CA_CERTS)$/i;

// Left out: the tools that could run a program, or change this policy, without asking.
const allowedTools = [
  'read',
  'write',
  'edit',
  'exec',
  'process',
  'ask_user',
  'session_status',
  'sessions_spawn',
  'sessions_yield',
];

/** Reads `CLAW_DEMO_PROVIDER`. A real model chooses its own commands, so each one needs approval. */
export function realProvider(setting: string): GatewayOptions {
  const [baseUrl = '', model, apiKey = 'unused', ...extra] = setting.trim().split(/\s+/);
  if (!/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? '') || !model || extra.length > 0) {
    throw new Error(
      'CLAW_DEMO_PROVIDER must be "<base URL> <model> <API key>", such as "http://127.0.0.1:11434/v1 qwen3". ' +
        'Leave the key out if the provider needs none.',
    );
  }
  const models = [{ id: model, name: model, compat: { supportsUsageInStreaming: true } }] as const;
  return {
    provider: { id: 'demo', baseUrl: baseUrl.replace(/\/+$/, ''), apiKey, models: [...models] },
    tools: { allow: allowedTools, exec: { mode: 'ask', safeBins: [] }, fs: { workspaceOnly: true } },
    env: Object.fromEntries(
      Object.entries(process.env).flatMap(([name, value = '']) => (networkSettings.test(name) ? [[name, value]] : [])),
    ),
  };
}
