import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['server/**/*.test.ts', 'extension/**/*.test.{ts,tsx}', 'e2e/**/*.test.ts', 'bin/**/*.test.ts'],
    // The default of five seconds is within reach of a property test on a slow, busy machine.
    testTimeout: 30_000,
  },
});
