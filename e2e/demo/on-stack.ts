import { cpSync } from 'node:fs';
import { join } from 'node:path';
import type { StackHandle } from '../support/stack.ts';
import { demoScripts } from './scripts.ts';

/** Gives a test's stack the demo's workspace and scripts. They travel as JSON, so the reminder's time runs from now. */
export async function loadDemo(stack: StackHandle): Promise<void> {
  cpSync(join(import.meta.dirname, 'workspace'), stack.gateway.workspace, { recursive: true });
  for (const script of demoScripts) await stack.command('addScript', script);
}
