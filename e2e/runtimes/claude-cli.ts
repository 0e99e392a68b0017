import { rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { root } from '../../bin/launcher/paths.js';
import { gatewayRequest } from '../stack/gateway-client.ts';
import type { Step } from '../stack/model/script.ts';
import { poll, test } from '../support/index.ts';
import { OwuiHandle } from '../support/owui.ts';
import { attachToStack, type StackHandle } from '../support/stack.ts';

const MODEL = { id: 'claude-sonnet-5', name: 'Scripted Claude' };

export const claudeModel = `openclaw.claude-cli/${MODEL.id}`;

export const bash = (command: string): Step => ({ tools: [{ name: 'Bash', args: { command } }] });

function installClaude(stack: StackHandle): string {
  const command = [process.execPath, join(root, 'e2e/stack/claude/main.ts'), stack.modelUrl];
  const program = join(dirname(stack.gateway.stateDir), 'bin/claude');
  writeFileSync(program, `#!/bin/sh\nexec ${command.map((word) => `'${word}'`).join(' ')} "$@"\n`, { mode: 0o755 });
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
    program = installClaude(stack);
    await patchConfig(stack, { models: { providers: { 'claude-cli': { baseUrl: stack.modelUrl, models: [MODEL] } } } });
    const owui = new OwuiHandle(stack.owui.url, stack.owui.admin);
    await poll(() => owui.ourModels()).toContain(claudeModel);
  });
  test.afterAll(async () => {
    await patchConfig(attachToStack(), { models: { providers: { 'claude-cli': null } } });
    rmSync(program, { force: true });
  });
}
