import { defineConfig } from 'vite';

export default defineConfig({
  // Open WebUI serves the script under this path, and only flat names.
  base: '/claw/',
  publicDir: false,
  build: {
    outDir: 'dist/extension',
    modulePreload: false,
    rolldownOptions: {
      input: 'extension/page.ts',
      output: { entryFileNames: 'page.js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
