import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['server/**/*.test.ts', 'extension/**/*.test.{ts,tsx}', 'e2e/**/*.test.ts', 'bin/**/*.test.ts'] },
});
