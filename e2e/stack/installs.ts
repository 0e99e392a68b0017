import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { installsDir } from '../../bin/launcher/paths.js';
import { findProgram } from '../../bin/launcher/programs.js';
import { withProgress } from './progress.ts';

export const versions = {
  openWebui: process.env.CLAW_OWUI_VERSION?.trim() || '0.12.4',
  openClaw: process.env.CLAW_OPENCLAW_VERSION?.trim() || '2026.9.6',
  uv: '0.14.0',
  ruff: '0.17.8',
};

// Local speech, OCR and embedding models: several gigabytes that a chat never loads.
const unusedPackages = [
  'accelerate',
  'einops',
  'faster-whisper',
  'opencv-python-headless',
  'rapidocr',
  'sentence-transformers',
  'sentencepiece',
  'torch',
  'transformers',
];

const exec = promisify(execFile);

/** Each installer returns the path of its program. */
export async function installOpenClaw(): Promise<string> {
  const folder = await installOnce('OpenClaw', versions.openClaw, async (cwd) => {
    await writeFile(join(cwd, 'package.json'), '{ "private": true }\n');
    await exec('npm', ['install', '--prefix', cwd, '--save-exact', `openclaw@${versions.openClaw}`], { cwd });
  });
  return join(folder, 'node_modules/openclaw/openclaw.mjs');
}

export async function installOpenWebui(): Promise<string> {
  const uv = await installPythonTool('uv');
  const folder = await installOnce('Open WebUI', versions.openWebui, async (cwd) => {
    const env = { ...process.env, UV_SYSTEM_CERTS: 'true', VIRTUAL_ENV: cwd };
    await exec(uv, ['venv', '--no-project', '--python', '>=3.11,<3.13', cwd], { env });
    await writeFile(join(cwd, 'excludes.txt'), unusedPackages.join('\n'));
    await exec(uv, ['pip', 'install', '--excludes', 'excludes.txt', `open-webui==${versions.openWebui}`], { cwd, env });
  });
  return join(folder, 'bin/open-webui');
}

export async function installPythonTool(name: 'uv' | 'ruff'): Promise<string> {
  const folder = await installOnce(name, versions[name], async (venv) => {
    const python = findProgram('python3');
    if (!python) throw new Error('The demo and the tests need Python 3.11 or 3.12. Put `python3` on PATH.');
    await exec(python, ['-m', 'venv', venv]);
    await exec(join(venv, 'bin/python'), ['-m', 'pip', 'install', `${name}==${versions[name]}`]);
  });
  return join(folder, 'bin', name);
}

/** A program that a set-up needs: the one on PATH, or else conda-forge's. */
export async function installProgram(name: 'nginx' | 'caddy' | 'redis-server' | 'openssl'): Promise<string> {
  return findProgram(name) ?? join(await installFromConda(name, '*'), 'bin', name);
}

/** The folder of its programs. */
export async function installPostgres(): Promise<string> {
  return join(await installFromConda('postgresql', '*'), 'bin');
}

/** One that the launcher has to replace. */
export async function installOldNode(): Promise<string> {
  return join(await installFromConda('nodejs', '20'), 'bin/node');
}

function installFromConda(name: string, version: string): Promise<string> {
  return installOnce(name, version.replace('*', 'latest'), async (prefix) => {
    const micromamba = findProgram('micromamba');
    if (!micromamba) throw new Error(`This test needs ${name}. Put micromamba on PATH to have it installed.`);
    // micromamba takes no folder that exists.
    await rm(prefix, { recursive: true });
    const source = ['--override-channels', '--channel', 'conda-forge', `${name}=${version}`];
    await exec(micromamba, ['create', '--yes', '--prefix', prefix, ...source]);
  });
}

async function installOnce(name: string, version: string, install: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(installsDir, `${name.toLowerCase().replace(' ', '-')}-${version}`);
  // Written last, so that an interrupted install starts again.
  const marker = join(folder, '.installed');
  if (existsSync(marker)) return folder;
  await withProgress(`Installing ${name} ${version}`, async () => {
    await rm(folder, { recursive: true, force: true });
    await mkdir(folder, { recursive: true });
    await install(folder);
    await writeFile(marker, '');
  });
  return folder;
}
