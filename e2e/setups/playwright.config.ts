import { defineConfig } from '@playwright/test';
import base from '../../playwright.config.ts';

export default defineConfig({
  ...base,
  testDir: '.',
  testMatch: '*.setup.ts',
  globalSetup: '../support/global-setup.ts',
  timeout: 5 * 60_000,
  reporter: 'list',
  outputDir: '../../test-results/setups',
});
