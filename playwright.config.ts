import { defineConfig } from '@playwright/test';
import { findBrowser, quietBrowserArgs } from './e2e/stack/browser.ts';

export default defineConfig({
  testDir: 'e2e',
  testMatch: '**/*.spec.ts',
  globalSetup: './e2e/support/global-setup.ts',
  // All tests share one stack, and some stop its services.
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  timeout: 130_000,
  expect: { timeout: 30_000 },
  reporter: [['list'], ['json', { outputFile: 'test-results/browser.json' }]],
  outputDir: 'test-results/browser',
  use: {
    locale: 'en-US',
    actionTimeout: 30_000,
    screenshot: 'only-on-failure',
    launchOptions: { executablePath: findBrowser(), args: quietBrowserArgs },
  },
});
