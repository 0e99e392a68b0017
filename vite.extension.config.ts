import { defineConfig } from 'vite';

export default defineConfig({
  // Open WebUI serves the script under this path, and only flat names.
  base: '/claw/',
  publicDir: false,
  build: {
    outDir: 'dist/extension',
    modulePreload: false,
    // The first with light-dark(), which an older target would rewrite in a way that shadow roots defeat.
    cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
    rolldownOptions: {
      input: 'extension/page.ts',
      output: { entryFileNames: 'page.js', chunkFileNames: '[name]-[hash].js' },
    },
  },
});
