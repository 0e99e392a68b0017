import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { textIn } from './ask.ts';
import type { Block, ToolResult } from './session.ts';

export type Outcome = Pick<ToolResult, 'content' | 'is_error'>;

export type McpServer = { url: string; headers: Record<string, string> };
type McpAnswer = { result?: { content: Block[]; isError?: boolean }; error?: { message: string } };

/** In the command, `$PPID` is the scripted `claude`. */
export function bash(command: string): Promise<Outcome> {
  return new Promise((resolve) => {
    execFile('sh', ['-c', command], (error, stdout, stderr) => {
      const output = `${stdout}${stderr}`.trim();
      resolve({ content: error ? `Exit code ${error.code}\n${output}` : output, is_error: error !== null });
    });
  });
}

/** The server with OpenClaw's own tools. The Gateway deletes this file after the first turn. */
export function readMcpServer(configFile: string): McpServer {
  const filledIn = readFileSync(configFile, 'utf8').replace(/\$\{(\w+)\}/g, (_, name) => process.env[name] ?? '');
  return JSON.parse(filledIn).mcpServers.openclaw;
}

export async function callOpenClaw({ url, headers }: McpServer, name: string, input: object): Promise<Outcome> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { ...headers, 'content-type': 'application/json', accept: 'application/json, text/event-stream' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } }),
  });
  const { result, error } = (await response.json()) as McpAnswer;
  return { content: result ? textIn(result.content) : `${error?.message}`, is_error: !result || !!result.isError };
}
