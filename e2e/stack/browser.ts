import { existsSync } from 'node:fs';
import { findProgram } from '../../bin/launcher/programs.js';
import { run } from '../../bin/launcher/run.js';

export const quietBrowserArgs = ['--disable-gpu', '--disable-quic', '--disable-sync'];

/** The headless shell comes first: with no browser window to keep up, it takes less of the processor. */
const BROWSERS = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];

/** Undefined leaves the choice to Playwright, which uses its own download. */
export function findBrowser(): string | undefined {
  const named = process.env.CLAW_BROWSER?.trim();
  if (!named) return findProgram(...BROWSERS);
  const path = existsSync(named) ? named : findProgram(named);
  if (!path) throw new Error(`CLAW_BROWSER is "${named}", which does not exist. Give the path of Chromium or Chrome.`);
  return path;
}

export async function installBrowser(): Promise<void> {
  if (findBrowser()) return;
  if (process.getuid?.() === 0 && findProgram('apt-get')) {
    console.log('Installing Chromium with apt-get ...');
    const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
    const packages = ['chromium-headless-shell', 'fonts-noto-color-emoji'];
    await run('apt-get', ['update', '-qq'], { env });
    await run('apt-get', ['install', '-qq', '--no-install-recommends', ...packages], {
      env,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
  } else {
    await run(process.execPath, ['node_modules/@playwright/test/cli.js', 'install', '--only-shell', 'chromium']);
  }
}
