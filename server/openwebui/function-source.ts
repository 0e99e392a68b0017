import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { VALVE_FIELDS } from '../settings/valve-schema.ts';
import { inlineModules, type PythonValue, pythonLiteral } from './function-source-python.ts';
import { FORWARDED_EVENTS } from './host-events.ts';
import {
  DEFAULT_MODEL,
  HISTORY_CHARACTERS,
  HOST_FUNCTION_ID,
  MISSING_HEADER,
  PIPE_ID,
  SECRET_HEADER,
} from './names.ts';

export type FunctionSource = { id: string; name: string; description: string; content: string };
export type FunctionSet = { fingerprint: string; functions: FunctionSource[] };
export type Installation = { serverUrl: string; secret: string };

/** The front matter key that says a function is ours. Its value is the fingerprint. */
export const MARKER = 'claw_webui';

/** In the order of installing: the host function needs the Pipe. */
export const FUNCTIONS = [
  { id: PIPE_ID, entry: 'pipe', name: 'OpenClaw', description: "OpenClaw's models. Claw's settings are its valves." },
  {
    id: HOST_FUNCTION_ID,
    entry: 'host',
    name: 'OpenClaw host',
    description: "Serves Claw's page script and live data.",
  },
];

const FILES = import.meta.glob<string>('./functions/*.py', { query: '?raw', import: 'default', eager: true });
const MODULES = Object.fromEntries(Object.entries(FILES).map(([path, source]) => [basename(path, '.py'), source]));

function valvesClass(): string {
  const fields = VALVE_FIELDS.map(({ name, initial, description }) => {
    const type = typeof initial === 'string' ? 'str' : typeof initial === 'number' ? 'int' : 'bool';
    const details = `default=${pythonLiteral(initial)}, title="${name}", description=${pythonLiteral(description)}`;
    return `    ${name}: ${type} = Field(${details})\n`;
  });
  return `class ClawValves(BaseModel):\n${fields.join('')}`;
}

/** Takes the place of `functions/installed.py`. */
function installedModule({ serverUrl, secret }: Installation, fingerprint: string): string {
  const values: Record<string, PythonValue> = {
    SERVER_URL: serverUrl,
    SECRET: secret,
    FINGERPRINT: fingerprint,
    PIPE_ID,
    HOST_FUNCTION_ID,
    SECRET_HEADER,
    MISSING_HEADER,
    FORWARDED_EVENTS,
    HISTORY_CHARACTERS,
    FALLBACK_MODELS: [DEFAULT_MODEL],
    WAITING_FOR_SERVER: 'Waiting for the Claw server. If it is not running, start it with "claw-webui".',
    SERVER_UNREACHABLE:
      'Open WebUI cannot reach the Claw server. Start it with "claw-webui", or run "claw-webui doctor" to find the cause.',
  };
  const lines = Object.entries(values).map(([name, value]) => `${name} = ${pythonLiteral(value)}\n`);
  return `from pydantic import BaseModel, Field\n\n${lines.join('')}\n\n${valvesClass()}`;
}

function assemble(installation: Installation, fingerprint: string): FunctionSource[] {
  const modules = { ...MODULES, installed: installedModule(installation, fingerprint) };
  return FUNCTIONS.map(({ entry, ...about }) => {
    const frontMatter = `"""\ntitle: ${about.name}\ndescription: ${about.description}\n${MARKER}: ${fingerprint}\n"""\n`;
    const warning =
      '# Written by claw-webui, which overwrites edits. It holds a secret: do not share or export it.\n\n';
    return { ...about, content: frontMatter + warning + inlineModules(entry, modules) };
  });
}

/** The two functions as Open WebUI is to store them. */
export function functionSet(installation: Installation): FunctionSet {
  const fingerprint = createHash('sha256')
    .update(JSON.stringify(assemble(installation, '')))
    .digest('hex')
    .slice(0, 16);
  return { fingerprint, functions: assemble(installation, fingerprint) };
}
