// A scripted `claude`. It speaks Claude Code's stream-json to the Gateway, and the scripted model chooses its steps.
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import { Session } from './session.ts';
import { readMcpServer } from './tools.ts';
import { takeTurn } from './turn.ts';

const [modelUrl = '', ...args] = process.argv.slice(2);
const option = (name: string): string | undefined => (args.includes(name) ? args[args.indexOf(name) + 1] : undefined);

function serve(): void {
  const session = new Session(option('--resume') ?? option('--session-id') ?? randomUUID());
  const model = { url: modelUrl, id: option('--model') ?? '' };
  const mcpConfig = option('--mcp-config');
  const mcp = mcpConfig ? readMcpServer(mcpConfig) : undefined;
  // As Claude Code does.
  process.on('SIGTERM', () => process.exit(143));
  const input = createInterface(process.stdin).on('close', () => process.exit());
  input.on('line', async (line) => {
    const { type, request_id, message, uuid } = JSON.parse(line);
    if (type === 'control_request')
      session.print({ type: 'control_response', response: { subtype: 'success', request_id, response: {} } });
    if (type !== 'user') return;
    session.print({ type: 'system', subtype: 'init', model: model.id, tools: ['Agent', 'Bash'] });
    session.add(message, { uuid, isReplay: true });
    await takeTurn({ session, model, mcp }).catch((error: Error) =>
      session.print({ type: 'result', subtype: 'success', is_error: true, result: error.message }),
    );
  });
}

if (args[0] === '--version') console.log('2.1.200 (Claude Code)');
else if (args[0] === 'auth') console.log(JSON.stringify({ loggedIn: true, authMethod: 'claude.ai' }));
else serve();
