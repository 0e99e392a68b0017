// `npm test`, `npm run e2e` and `npm run fix`, once the launcher has found a supported Node.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ExitError, run } from '../../bin/launcher/run.js';
import { installBrowser } from './browser.ts';
import { exitOnError } from './exit-on-error.ts';
import { installOpenClaw, installOpenWebui, installPythonTool } from './installs.ts';

type Tally = { passed: number; failed: number };
type UnitReport = { numPassedTests: number; numFailedTests: number };
type BrowserReport = { stats: { expected: number; unexpected: number } };

const bin = (name: string): string => `node_modules/.bin/${name}`;

async function exitCodeOf(program: string, ...args: string[]): Promise<number> {
  let interrupted = false;
  const interrupt = (): void => {
    interrupted = true;
  };
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  console.log(`\n> ${[program.split('/').at(-1), ...args].join(' ')}`);
  try {
    await run(program, args);
    return 0;
  } catch (error) {
    if (error instanceof ExitError) return error.exitCode;
    throw error;
  } finally {
    process.off('SIGINT', interrupt).off('SIGTERM', interrupt);
    if (interrupted) process.exit(130);
  }
}

/** Only tests count as passes. A check that fails, or a runner that fails outside any test, is one failure. */
function tally(exitCode: number, tests: Tally = { passed: 0, failed: 0 }): Tally {
  return { passed: tests.passed, failed: Math.max(tests.failed, exitCode === 0 ? 0 : 1) };
}

function readReport<Report>(file: string): Report | undefined {
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
}

async function unitTests(): Promise<Tally> {
  const file = 'test-results/unit.json';
  const reporters = ['--reporter=default', '--reporter=json', `--outputFile=${file}`];

  const code = await exitCodeOf(bin('vitest'), 'run', ...reporters);
  const report = readReport<UnitReport>(file);
  return tally(code, report && { passed: report.numPassedTests, failed: report.numFailedTests });
}

/** On Open WebUI's own Python, which has the libraries that the functions import. */
async function pythonTests(openWebui: string): Promise<Tally> {
  const discover = ['discover', '--start-directory', 'server/openwebui/functions/tests', '--top-level-directory', '.'];
  return tally(await exitCodeOf(join(dirname(openWebui), 'python'), '-B', '-m', 'unittest', ...discover));
}

async function browserTests(): Promise<Tally> {
  const code = await exitCodeOf(bin('playwright'), 'test');
  const report = readReport<BrowserReport>('test-results/browser.json');
  return tally(code, report && { passed: report.stats.expected, failed: report.stats.unexpected });
}

/** These are run by hand only, and share their helpers with the browser tests. */
async function otherSuitesLoad(): Promise<Tally> {
  let code = 0;
  for (const suite of ['bench', 'screenshots', 'setups', 'soak'])
    code ||= await exitCodeOf(bin('playwright'), 'test', '--list', `--config=e2e/${suite}/playwright.config.ts`);
  return tally(code);
}

async function test(): Promise<number> {
  const [ruff, openWebui] = await Promise.all([
    installPythonTool('ruff'),
    installOpenWebui(),
    installBrowser(),
    installOpenClaw(),
  ]);
  rmSync('test-results', { recursive: true, force: true });
  const results = {
    biome: tally(await exitCodeOf(bin('biome'), 'check', '--error-on-warnings')),
    'ruff check': tally(await exitCodeOf(ruff, 'check')),
    'ruff format': tally(await exitCodeOf(ruff, 'format', '--check')),
    types: tally(await exitCodeOf(bin('tsc'))),
    'test stack types': tally(await exitCodeOf(bin('tsc'), '--project', 'e2e/stack')),
    'loading the other suites': await otherSuitesLoad(),
    'unit tests': await unitTests(),
    'Python tests': await pythonTests(openWebui),
    'browser tests': await browserTests(),
  };
  const total = (key: keyof Tally): number => Object.values(results).reduce((sum, result) => sum + result[key], 0);
  console.log();
  for (const [name, { failed }] of Object.entries(results)) if (failed) console.log(`Failed: ${name}`);
  console.log(`${total('passed')} passed, ${total('failed')} failed`);
  return total('failed') ? 1 : 0;
}

async function e2e(args: string[]): Promise<number> {
  await installBrowser();
  return exitCodeOf(bin('playwright'), 'test', ...args);
}

async function fix(): Promise<number> {
  const ruff = await installPythonTool('ruff');
  return Math.max(
    await exitCodeOf(bin('biome'), 'check', '--write'),
    await exitCodeOf(ruff, 'check', '--fix'),
    await exitCodeOf(ruff, 'format'),
  );
}

exitOnError();
const [task, ...args] = process.argv.slice(2);
process.exitCode = await { test, e2e, fix }[task as 'test' | 'e2e' | 'fix'](args);
