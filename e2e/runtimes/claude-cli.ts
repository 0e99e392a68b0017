import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { root } from '../../bin/launcher/paths.js';
import { gatewayRequest } from '../stack/gateway-client.ts';
import type { Step } from '../stack/model/script.ts';
import { expect, test } from '../support/index.ts';
import { endLeftovers } from '../support/leftovers.ts';
import { OwuiHandle } from '../support/owui.ts';
import { attachToStack, type StackHandle } from '../support/stack.ts';

const MODEL = { id: 'claude-sonnet-5', name: 'Scripted Claude' };

export const claudeModel = `openclaw.claude-cli/${MODEL.id}`;

export const bash = (command: string): Step => ({ tools: [{ name: 'Bash', args: { command } }] });

/** The Gateway adds `~/.local/bin` to the end of its PATH, if that folder is there when it starts. */
async function installClaude(stack: StackHandle): Promise<string> {
  const earlier = [dirname(process.execPath), ...(process.env.PATH ?? '').split(delimiter)];
  const real = earlier.map((folder) => join(folder, 'claude')).find(existsSync);
  if (real) throw new Error(`The Gateway would run ${real} in place of the scripted one. Take it off the PATH.`);
  const folder = join(dirname(stack.gateway.stateDir), '.local/bin');
  const isNew = mkdirSync(folder, { recursive: true }) !== undefined;
  const command = [process.execPath, join(root, 'e2e/stack/claude/main.ts'), stack.modelUrl];
  const program = join(folder, 'claude');
  writeFileSync(program, `#!/bin/sh\nexec ${command.map((word) => `'${word}'`).join(' ')} "$@"\n`, { mode: 0o755 });
  if (isNew) {
    await endLeftovers(stack.gateway);
    await stack.stop('gateway');
    await stack.start('gateway');
  }
  return program;
}

async function patchConfig({ gateway }: StackHandle, patch: object): Promise<void> {
  const { hash } = await gatewayRequest<{ hash: string }>(gateway, 'config.get');
  const replacePaths = ['models.providers.claude-cli.models'];
  await gatewayRequest(gateway, 'config.patch', { baseHash: hash, raw: JSON.stringify(patch), replacePaths });
}

/** For the tests of one file, the Gateway has a model that runs on its claude-cli runtime. */
export function useClaudeCli(): void {
  let program = '';
  test.beforeAll(async () => {
    const stack = attachToStack();
    program = await installClaude(stack);
    await patchConfig(stack, { models: { providers: { 'claude-cli': { baseUrl: stack.modelUrl, models: [MODEL] } } } });
    const owui = new OwuiHandle(stack.owui.url, stack.owui.admin);
    await expect.poll(async () => JSON.stringify(await owui.request('GET', '/api/models'))).toContain(claudeModel);
  });
  test.afterAll(async () => {
    await patchConfig(attachToStack(), { models: { providers: { 'claude-cli': null } } });
    rmSync(program, { force: true });
  });
}
