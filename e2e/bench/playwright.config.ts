import { defineConfig } from '@playwright/test';
import base from '../../playwright.config.ts';

export default defineConfig(base, {
  testDir: '.',
  testMatch: '**/*.bench.ts',
  globalSetup: '../support/global-setup.ts',
  timeout: 30 * 60_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  outputDir: '../../test-results/bench-runs',
});
