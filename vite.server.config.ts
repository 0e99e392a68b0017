import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  build: {
    // A server build leaves the dependencies external.
    ssr: true,
    target: 'node24',
    outDir: 'dist/server',
    rolldownOptions: { input: { cli: 'server/cli/main.ts' } },
  },
});
