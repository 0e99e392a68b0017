import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { test } from '../cli/command.ts';
import { expect } from '../support/index.ts';

test('an account with a second factor is asked for a token', async ({ stack, claw }) => {
  const { email, password } = stack.owui.admin;
  await Promise.all([stack.stop('server'), stack.stop('owui')]);
  // With data of its own, because second factors end every earlier sign-in.
  const DATA_DIR = mkdtempSync(join(stack.dir, 'second-factor-'));
  const DATABASE_URL = `sqlite:///${DATA_DIR}/webui.db`;
  await stack.start('owui', {
    env: { DATA_DIR, DATABASE_URL, ENABLE_MFA: 'true', WEBUI_ADMIN_EMAIL: email, WEBUI_ADMIN_PASSWORD: password },
  });
  const start = claw.run({ ...stack.server.env, OWUI_API_KEY: '', STATE_DIR: claw.home }, { terminal: true });
  await start.answer('(leave it empty to use a token)', email);
  await start.answer('Password', password);
  await start.shows(/second factor, so a token is needed.*API key or login token/s);
  expect(await start.stop()).toBe(130);
});
