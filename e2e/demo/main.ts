import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../bin/launcher/paths.js';
import { exitOnError } from '../stack/exit-on-error.ts';
import { OpenWebuiClient } from '../stack/open-webui-client.ts';
import { withProgress } from '../stack/progress.ts';
import { startStack } from '../stack/stack.ts';
import { realProvider } from './provider.ts';
import { scenes } from './scenes/index.ts';
import { reminder } from './scenes/reminder.ts';
import { demoScripts } from './scripts.ts';

exitOnError();
const providerSetting = process.env.CLAW_DEMO_PROVIDER?.trim();
const gateway = providerSetting ? realProvider(providerSetting) : undefined;
// A real model is given no automations.
const suggested = scenes.filter((scene) => !gateway || scene !== reminder);

const stack = await startStack({
  gateway,
  owuiEnv: {
    DEFAULT_MODELS: 'openclaw.default',
    DEFAULT_PROMPT_SUGGESTIONS: JSON.stringify(suggested.map(({ title, prompt }) => ({ title, content: prompt }))),
  },
});
cpSync(join(import.meta.dirname, 'workspace'), stack.info.gateway.workspace, { recursive: true });
await withProgress('Starting Claw', () => stack.serve(root));
for (const script of demoScripts) stack.model.add(script);

const { url, admin } = stack.info.owui;
if (!gateway) {
  // The Gateway passes reasoning on only from a model that is declared to reason.
  const valves = { DEFAULT_MODEL: 'scripted/reasoner' };
  await new OpenWebuiClient(url, admin.token).request('POST', '/api/v1/functions/id/openclaw/valves/update', valves);
}
const aboutModel = gateway
  ? `The model is ${gateway.provider.models[0].id}. Its commands run on this machine, and only once you approve them.`
  : 'The model is scripted: pick one of the suggested prompts. Everything else is real.\n' +
    'For a real model, set CLAW_DEMO_PROVIDER="<base URL> <model> <API key>".';
console.log(`
Ready. Open ${url} and sign in:

  Email     ${admin.email}
  Password  ${admin.password}

${aboutModel}
Ctrl-C stops everything and deletes the demo's data (${stack.info.dir}).`);
