import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { parseEnv } from 'node:util';
import JSON5 from 'json5';
import { z } from 'zod';
import { reasonOf } from '../log.ts';
import { DEFAULT_GATEWAY_PORT, gatewayAddress } from './addresses.ts';

export type Env = Record<string, string | undefined>;

export type LocalGateway = {
  url: string;
  /** Empty when the Gateway asks for none, undefined when we cannot read it. */
  token: string | undefined;
};

const MAX_INCLUDE_DEPTH = 10;

const secretSchema = z.union([z.string(), z.object({ source: z.string(), id: z.string() })]).optional();
const configSchema = z.object({
  env: z.looseObject({ vars: z.record(z.string(), z.string()).optional() }).optional(),
  gateway: z
    .object({
      mode: z.string().optional(),
      port: z.number().optional(),
      tls: z.object({ enabled: z.boolean().optional() }).optional(),
      auth: z.object({ mode: z.string().optional(), token: secretSchema, password: secretSchema }).optional(),
      remote: z.object({ url: z.string().optional(), token: secretSchema, password: secretSchema }).optional(),
    })
    .default({}),
});

type Auth = z.infer<typeof configSchema>['gateway']['auth'];

export const expandHome = (path: string, home: string): string => resolve(path.replace(/^~(?=$|[/\\])/, () => home));

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function merge(base: unknown, over: unknown): unknown {
  if (!isRecord(base) || !isRecord(over)) return over;
  return { ...base, ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, merge(base[key], value)])) };
}

function readWithIncludes(path: string, depth = 0): unknown {
  if (depth > MAX_INCLUDE_DEPTH) throw new Error('its $include files include each other');
  return JSON5.parse(readFileSync(path, 'utf8'), (_key, value: unknown) => {
    if (!isRecord(value) || value.$include === undefined) return value;
    const { $include, ...own } = value;
    const included = [$include].flat().map((file) => readWithIncludes(resolve(dirname(path), String(file)), depth + 1));
    return Object.keys(own).length > 0 ? [...included, own].reduce(merge) : included.reduce(merge);
  });
}

function readConfig(path: string): z.infer<typeof configSchema> {
  try {
    return configSchema.parse(existsSync(path) ? readWithIncludes(path) : {});
  } catch (error) {
    const cause = error instanceof z.ZodError ? `see ${error.issues[0]?.path.join('.')}` : reasonOf(error);
    throw new Error(
      `Cannot read OpenClaw's config ${path} (${cause}). Repair it, or set GATEWAY_URL and GATEWAY_TOKEN.`,
    );
  }
}

const readEnvFile = (path: string): Env => (existsSync(path) ? parseEnv(readFileSync(path, 'utf8')) : {});
const withValues = (env: Record<string, unknown>): Env =>
  Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) =>
      typeof value === 'string' && value.trim() ? [[name, value.trim()]] : [],
    ),
  );

/** Undefined when it names a variable that is not set, or a store that only OpenClaw can read. */
function resolveSecret(secret: z.infer<typeof secretSchema>, env: Env): string | undefined {
  if (typeof secret !== 'string') return secret?.source === 'env' ? env[secret.id] : undefined;
  let isComplete = true;
  const text = secret.replace(/(\$?)\$\{([A-Z_][A-Z\d_]*)\}/g, (reference, escaped: string, name: string) => {
    if (escaped) return reference.slice(1);
    isComplete &&= env[name] !== undefined;
    return env[name] ?? '';
  });
  return isComplete ? text.trim() : undefined;
}

/** The Gateway takes its password in the token's place. */
function tokenOf({ mode, token, password }: Auth = {}, env: Env): string | undefined {
  if (mode === 'none') return '';
  const usesPassword = mode === 'password' || (!mode && !token && password);
  const [secret, variable] = usesPassword ? [password, 'PASSWORD'] : [token, 'TOKEN'];
  return secret ? resolveSecret(secret, env) : env[`OPENCLAW_GATEWAY_${variable}`];
}

/** Finds the Gateway as OpenClaw itself does. Undefined when this account has no OpenClaw. */
export function findLocalGateway(processEnv: Env): LocalGateway | undefined {
  const given = withValues(processEnv);
  const accountHome = given.HOME ?? homedir();
  const home = expandHome(given.OPENCLAW_HOME ?? '~', accountHome);
  const stateDir = expandHome(given.OPENCLAW_STATE_DIR ?? '~/.openclaw', home);
  const fileEnv = {
    ...withValues(readEnvFile(join(home, '.config/openclaw/gateway.env'))),
    ...withValues(readEnvFile(join(stateDir, '.env'))),
    ...given,
  };
  const path = expandHome(fileEnv.OPENCLAW_CONFIG_PATH ?? join(stateDir, 'openclaw.json'), home);
  if (!existsSync(path) && !fileEnv.OPENCLAW_GATEWAY_TOKEN) return undefined;

  const { gateway, env: configEnv } = readConfig(path);
  const env = { ...withValues({ ...configEnv, ...configEnv?.vars }), ...fileEnv };

  const remoteUrl = gateway.mode === 'remote' && gatewayAddress(resolveSecret(gateway.remote?.url, env) ?? '');
  if (remoteUrl) return { url: remoteUrl, token: tokenOf(gateway.remote, env) };
  const port = /(?:^|:)(\d+)$/.exec(env.OPENCLAW_GATEWAY_PORT ?? '')?.[1] ?? gateway.port ?? DEFAULT_GATEWAY_PORT;
  return {
    url: `${gateway.tls?.enabled ? 'wss' : 'ws'}://127.0.0.1:${port}`,
    token: tokenOf(gateway.auth, env),
  };
}
