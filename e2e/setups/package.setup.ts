import { execFile } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { installsDir, root } from '../../bin/launcher/paths.js';
import manifest from '../../package.json' with { type: 'json' };
import { READY } from '../cli/command.ts';
import { installOldNode } from '../stack/installs.ts';
import { expect } from '../support/index.ts';
import { expectMainJob } from './main-job.ts';
import { test } from './site.ts';

const { name, version } = manifest;
const exec = promisify(execFile);

type Npm = (cwd: string, ...args: string[]) => Promise<unknown>;

/** Each gives what `npm install` is to take. Both start from the last commit, with nothing built. */
const sources = {
  async 'a tarball'(dir: string, npm: Npm): Promise<string> {
    const clone = join(dir, 'clone');
    await exec('git', ['clone', root, clone]);
    await npm(clone, 'pack');
    return join(clone, `${name}-${version}.tgz`);
  },
  'a git URL': async (): Promise<string> => `git+${pathToFileURL(root)}`,
};

const nodes = { 'this Node': async () => process.execPath, 'Node 20': installOldNode };

for (const [sourceName, source] of Object.entries(sources)) {
  for (const [nodeName, node] of Object.entries(nodes)) {
    test(`installed from ${sourceName} with ${nodeName}, it does the main job`, async ({
      stack,
      site,
      claw,
      chat,
      model,
    }) => {
      const prefix = join(site.dir, 'prefix');
      const PATH = [join(prefix, 'bin'), dirname(await node()), process.env.PATH].join(delimiter);
      const outsideNpm = Object.entries(process.env).filter(([variable]) => !/^npm_(package|lifecycle)/.test(variable));
      // The launcher fetches its Node once for all these tests.
      const env = { ...Object.fromEntries(outsideNpm), PATH, CLAW_STACK_DIR: installsDir };
      const npm: Npm = (cwd, ...args) => exec('npm', args, { cwd, env });
      await npm(site.dir, 'install', '--global', '--prefix', prefix, await source(site.dir, npm));

      const installed = join(prefix, 'lib/node_modules', name);
      const contents = ['LICENSE', 'README.md', 'bin', 'deploy', 'dist', 'node_modules', 'package.json', 'skills'];
      expect(readdirSync(installed).filter((file) => file !== 'CHANGELOG.md')).toEqual(contents);
      expect(readdirSync(join(installed, 'bin'))).toEqual(['claw-webui.js', 'launcher']);
      expect(readdirSync(join(installed, 'node_modules')).join()).not.toMatch(/playwright|vite|typescript/);
      await exec(process.execPath, ['--eval', 'require("sharp")'], { cwd: installed });

      await stack.stop('server');
      const start = claw.run({ ...site.firstStart, PATH, CLAW_STACK_DIR: installsDir }, { command: [name] });
      try {
        await start.shows(READY);
        await expectMainJob(chat, model);
      } finally {
        // The fixture's SIGKILL would end the launcher alone.
        expect(await start.stop()).toBe(0);
      }
    });
  }
}
