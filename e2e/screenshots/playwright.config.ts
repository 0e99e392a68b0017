// Regenerates docs/images: `npm run e2e -- -c e2e/screenshots`.
import { defineConfig } from '@playwright/test';
import tests from '../../playwright.config.ts';

export default defineConfig({
  ...tests,
  testDir: '.',
  testMatch: '*.shots.ts',
  globalSetup: '../support/global-setup.ts',
  reporter: 'list',
  outputDir: '../../test-results/screenshots',
  use: { ...tests.use, viewport: { width: 1440, height: 1030 }, deviceScaleFactor: 1.5 },
});
