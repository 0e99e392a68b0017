import { posix } from 'node:path';
import { z } from 'zod';
import { lenient, maybeFlag, maybeText } from '../lenient.ts';
import type { GatewayLink } from './link.ts';

type Link = Pick<GatewayLink, 'request'>;

export const GUEST_TOOLS = ['read', 'write', 'edit', 'web_search', 'web_fetch', 'ask_user'];

/** Tools that run commands, read other chats, steer the Gateway or use its credentials, and patterns that hold them. */
const FAR_REACHING =
  /\*|^group:(?!(fs|web|media)$)|^(exec|bash|process|code_execution|terminal|browser|canvas|screen|computer|mobile_ui|nodes|portal|gateway|secrets|openclaw|plugins|automations|cron|message|subagents|skill_workshop|bundle-mcp)$|^(session|conversations|memory|github)/i;

const names = lenient(z.array(z.string()));
const fsSchema = lenient(z.object({ workspaceOnly: maybeFlag }));
const entrySchema = z.object({
  cwd: maybeText,
  runtime: lenient(z.object({ type: maybeText })),
  tools: lenient(z.object({ allow: names, alsoAllow: names, fs: fsSchema })),
});
const snapshotSchema = z.object({
  path: z.string(),
  hash: maybeText,
  config: z.object({
    tools: lenient(z.object({ fs: fsSchema })),
    agents: lenient(
      z.object({
        defaults: lenient(z.object({ cwd: maybeText })),
        entries: lenient(z.record(z.string(), entrySchema)),
      }),
    ),
  }),
});
const rosterSchema = z.object({ agents: z.array(z.object({ id: z.string(), workspace: maybeText })) });

/** The Gateway's config, and its agents with their resolved workspaces. */
export type Roster = z.infer<typeof snapshotSchema> & z.infer<typeof rosterSchema>;

/** `gaps` says what lets the agent reach beyond its workspace. */
export type Confinement = { workspace: string; gaps: string[] };

export async function readRoster(link: Link): Promise<Roster> {
  const [snapshot, roster] = await Promise.all([
    link.request('config.get', {}, snapshotSchema),
    link.request('agents.list', {}, rosterSchema),
  ]);
  return { ...snapshot, ...roster };
}

/** The Gateway may run on another system than we do. */
const normalised = (path: string): string => posix.normalize(`${path.replaceAll('\\', '/')}/`);

export const isWithin = (folder: string, path: string): boolean => normalised(path).startsWith(normalised(folder));

/** Undefined if there is no such agent. */
export function confinementOf(roster: Roster, agentId: string): Confinement | undefined {
  const agent = roster.agents.find(({ id }) => id === agentId);
  if (!agent) return undefined;
  const { workspace = '' } = agent;
  const { agents, tools: everyones } = roster.config;
  const { tools, runtime, cwd = agents?.defaults?.cwd } = agents?.entries?.[agentId] ?? {};
  const farReaching = [...(tools?.allow ?? []), ...(tools?.alsoAllow ?? [])].filter((name) =>
    FAR_REACHING.test(name.trim()),
  );
  const gaps = [
    !tools?.allow?.some((name) => name.trim()) && 'it has no tools.allow list',
    farReaching.length > 0 && `it may use ${farReaching.join(', ')}`,
    !(tools?.fs?.workspaceOnly ?? everyones?.fs?.workspaceOnly) && 'tools.fs.workspaceOnly is off',
    !hasOwnWorkspace(roster, agentId) && "its workspace holds another agent's, or the Gateway's config",
    cwd !== undefined && !isWithin(workspace, cwd) && 'its cwd is outside its workspace',
    runtime?.type === 'acp' && 'it runs on an ACP harness, which has tools of its own',
  ];
  return { workspace, gaps: gaps.filter((gap) => gap !== false) };
}

function hasOwnWorkspace({ agents, path }: Roster, agentId: string): boolean {
  const workspace = agents.find(({ id }) => id === agentId)?.workspace;
  const others = agents.flatMap((other) => (other.id === agentId ? [] : (other.workspace ?? [])));
  return Boolean(workspace) && ![path, ...others].some((other) => isWithin(workspace ?? '', other));
}

/** What is merged into `agents.entries.<id>` to confine it. Null removes a setting. */
export function confinedEntry(roster: Roster, agentId: string): { workspace: string; [setting: string]: unknown } {
  const own = hasOwnWorkspace(roster, agentId) ? confinementOf(roster, agentId)?.workspace : undefined;
  // The Gateway's own choice can lie inside the main agent's workspace.
  const workspace = own ?? roster.path.replace(/[^\\/]*$/, `workspace-${agentId}`);
  const { runtime, tools } = roster.config.agents?.entries?.[agentId] ?? {};
  return {
    workspace,
    cwd: workspace,
    skills: [],
    ...(runtime?.type === 'acp' && { runtime: null }),
    tools: {
      allow: GUEST_TOOLS,
      ...(tools?.alsoAllow && { alsoAllow: null }),
      fs: { workspaceOnly: true },
      elevated: { enabled: false },
    },
  };
}

export async function confine(link: Link, roster: Roster, agentId: string): Promise<void> {
  const entry = confinedEntry(roster, agentId);
  // Only this method keeps a Gateway's sole agent its default one when a second is added.
  if (!confinementOf(roster, agentId))
    await link.request('agents.create', { name: agentId, workspace: entry.workspace }, z.unknown());
  const params = {
    baseHash: (await link.request('config.get', {}, snapshotSchema)).hash,
    raw: JSON.stringify({ agents: { entries: { [agentId]: entry } } }),
    replacePaths: ['skills', 'tools.allow', 'tools.alsoAllow'].map((path) => `agents.entries.${agentId}.${path}`),
  };
  await link.request('config.patch', params, z.unknown());
}
