import { isIP } from 'node:net';
import { z } from 'zod';
import { DEFAULT_PORT, gatewayAddress, owuiAddress, serverAddress, withoutBrackets } from './addresses.ts';

export const DEFAULT_HOST = '127.0.0.1';

const address = (read: (typed: string) => string | undefined, example: string) =>
  z
    .string()
    .transform(read)
    .pipe(z.string(`Give an address such as ${example}, with no user name or password in it`));

const token = z.string().transform((typed) => typed.replace(/^Bearer\s+/i, ''));
const PORT_REMEDY = 'Give a number from 1 to 65535';

/** Each is an environment variable and a flag. Also the source of `--help` and of the table in docs/settings.md. */
const startupSchema = z.object({
  OWUI_BASE_URL: address(owuiAddress, 'http://localhost:8080').describe("Open WebUI's address. Asked for if not set."),
  OWUI_API_KEY: token
    .pipe(z.string().regex(/^[!-~]+$/, 'Give the key alone, on one line'))
    .describe(
      "An admin's API key or login token, in place of a sign-in. Needed only to install, update or remove the functions. Never stored.",
    ),
  GATEWAY_URL: address(gatewayAddress, 'ws://localhost:18789').describe(
    "The Gateway's address. Default: from OpenClaw's config.",
  ),
  GATEWAY_TOKEN: token.describe("The Gateway's token. Default: from OpenClaw's config."),
  STATE_DIR: z.string().describe('Where keys and records are kept. Default: ~/.local/state/claw-webui.'),
  HOST: z
    .string()
    .toLowerCase()
    .transform(withoutBrackets)
    .refine((host) => isIP(host) || /^[a-z\d][a-z\d.-]*$/.test(host), 'Give an IP address or a host name, with no port')
    .describe(`The address that this server listens on. Default: ${DEFAULT_HOST}.`),
  PORT: z
    .string()
    .regex(/^\d+$/, PORT_REMEDY)
    .transform(Number)
    .pipe(z.number().min(1, PORT_REMEDY).max(65_535, PORT_REMEDY))
    .describe(`The port that this server listens on. Default: ${DEFAULT_PORT}.`),
  SERVER_URL: address(serverAddress, `http://host.docker.internal:${DEFAULT_PORT}`).describe(
    'How Open WebUI reaches this server. Default: from HOST and PORT.',
  ),
  ALLOW_NO_SIGN_IN: z
    .stringbool('Give true or false')
    .describe(
      'Serve an Open WebUI that has sign-in switched off. Anyone who can open it can then run commands as the agent.',
    ),
  LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error'], 'Give debug, info, warn or error'))
    .describe('debug, info, warn or error. Default: info.'),
});

export type StartupSettings = z.output<typeof startupSchema>;
export type GivenSettings = Partial<StartupSettings>;

export const STARTUP_FIELDS = startupSchema.keyof().options.map((name) => ({
  name,
  flag: `--${name.toLowerCase().replaceAll('_', '-')}`,
  description: startupSchema.shape[name].description ?? '',
}));

/** Docker's `--env-file` passes quotes on, and chat programs put a link in angle brackets. */
const unwrapped = (typed: string): string =>
  typed
    .trim()
    .replace(/^(?:(["'`])(.*)\1|<(.*)>)$/, '$2$3')
    .trim();

/** An empty setting is not set. The error never repeats a value, which may hold a secret. */
export function readStartupSettings(typed: Record<string, string | undefined>): GivenSettings {
  const entries = Object.entries(typed).map(([name, value]) => [name, value && unwrapped(value)]);
  const { data, error } = startupSchema.partial().safeParse(Object.fromEntries(entries.filter(([, value]) => value)));
  if (data) return data;
  throw new Error(error.issues.map(({ path, message }) => `${String(path[0])} is not valid. ${message}.`).join('\n'));
}
