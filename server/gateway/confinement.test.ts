import { expect, test } from 'vitest';
import { confinedEntry, confinementOf, GUEST_TOOLS, type Roster } from './confinement.ts';

const tools = { allow: GUEST_TOOLS, fs: { workspaceOnly: true } };

function rosterWith(guest: object, { workspace = '/state/workspace-guest', defaults = {} } = {}): Roster {
  const agents = [
    { id: 'main', workspace: '/state/workspace' },
    { id: 'guest', workspace },
  ];
  return { path: '/state/openclaw.json', agents, config: { agents: { defaults, entries: { guest } } } } as Roster;
}

test.each([
  ['no tools.allow', rosterWith({ tools: { ...tools, allow: [] } })],
  ['may use Exec', rosterWith({ tools: { ...tools, allow: ['read', 'Exec'] } })],
  ['may use sessions_history', rosterWith({ tools: { ...tools, alsoAllow: ['sessions_history'] } })],
  ['may use group:runtime, e*', rosterWith({ tools: { ...tools, allow: ['group:web', 'group:runtime', 'e*'] } })],
  [
    'may use secrets, mobile_ui, github_publish',
    rosterWith({ tools: { ...tools, alsoAllow: ['secrets', 'mobile_ui', 'github_publish'] } }),
  ],
  ['workspaceOnly is off', rosterWith({ tools: { allow: ['web_search'] } })],
  ['workspace holds', rosterWith({ tools }, { workspace: '/state/workspace/' })],
  ['workspace holds', rosterWith({ tools }, { workspace: '/state' })],
  ['cwd is outside', rosterWith({ tools }, { defaults: { cwd: '/code' } })],
  ['ACP', rosterWith({ tools, runtime: { type: 'acp' } })],
])('the gap "%s" is found, and the entry that we write closes it', (gap, roster) => {
  expect(confinementOf(roster, 'guest')?.gaps).toEqual([expect.stringContaining(gap)]);
  const entry = confinedEntry(roster, 'guest');
  const after = rosterWith(entry, { workspace: entry.workspace, defaults: roster.config.agents?.defaults });
  expect(confinementOf(after, 'guest')).toEqual({ workspace: '/state/workspace-guest', gaps: [] });
});

test('an admin may add a harmless tool, and a missing agent is not confined', () => {
  const roster = rosterWith({ tools: { ...tools, allow: [...GUEST_TOOLS, 'tts'] } });
  expect([confinementOf(roster, 'guest')?.gaps, confinementOf(roster, 'other')]).toEqual([[], undefined]);
});
