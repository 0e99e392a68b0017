import { defineConfig } from 'vite';

export default defineConfig({
  publicDir: false,
  build: {
    // A server build leaves the dependencies external.
    ssr: true,
    target: 'node24',
    outDir: 'dist/server',
    // The server finds the page script from its own file, so every chunk stays in this folder.
    rolldownOptions: { input: { cli: 'server/cli/boot.ts' }, output: { chunkFileNames: '[name].js' } },
  },
});
