import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Database } from '../store/database.ts';
import { isOwner } from './owners.ts';
import { readValves, VALVE_NAMES } from './valve-schema.ts';
import { LiveValves } from './valves.ts';

function live(database = new Database()) {
  const log = { debug: vi.fn(), info: vi.fn(), warn: vi.fn(), error: vi.fn() };
  const valves = new LiveValves(database, log);
  const changed = vi.fn();
  valves.on('change', changed);
  return { valves, database, warn: log.warn, changed };
}

test('reads valves as people type them', () => {
  const { valves, problems } = readValves({
    AGENT_ID: ' Work ',
    OWNER_USERS: 'Ann@Example.com ,\r\n ID-2,',
    CONTROL_UI_URL: 'https://claw.example.com/ui// ',
    LIVE_VIEW_URL: 'https://view.example.com/{chat_id}/{message_id}',
    SLASH_COMMANDS_EXCLUDE: '/Stop, new',
    MAX_MODELS: null,
  });
  expect(problems).toEqual([]);
  expect(valves).toMatchObject({
    AGENT_ID: 'work',
    OWNER_USERS: ['ann@example.com', 'id-2'],
    CONTROL_UI_URL: 'https://claw.example.com/ui',
    LIVE_VIEW_URL: 'https://view.example.com/{chat_id}/{message_id}',
    SLASH_COMMANDS_EXCLUDE: ['stop', 'new'],
    MAX_MODELS: 30,
    CONTROL_LINK_PATTERN: undefined,
  });
});

test.each([
  ['AGENT_ID', 'main:other'],
  ['MAX_MODELS', 101],
  ['OWNER_USERS', ' , '],
  ['CONTROL_UI_URL', 'javascript:alert(1)'],
  ['LIVE_VIEW_TOOLS', '(browser'],
  ['PROMPT_PREFIX', 'a b'],
])('%s of %j is a problem', (name, value) => {
  expect(readValves({ [name]: value }).problems).toEqual([expect.stringMatching(`^The valve ${name} .* Enter `)]);
});

test('a bad value keeps the last good one, also after a restart, and is logged once', () => {
  const { valves, database, warn } = live();
  valves.apply({ MAX_MODELS: 5 });
  valves.apply({ MAX_MODELS: 0 });
  valves.apply({ MAX_MODELS: 0, AGENT_ID: 'work' });
  expect(valves.current).toMatchObject({ MAX_MODELS: 5, AGENT_ID: 'work' });
  expect(warn.mock.calls).toEqual([valves.problems]);

  const restarted = live(database).valves;
  expect(restarted.current.AGENT_ID).toBe('work');
  restarted.apply({ MAX_MODELS: 0 });
  expect(restarted.current).toMatchObject({ MAX_MODELS: 5, AGENT_ID: 'main' });
  restarted.apply({ MAX_MODELS: 7 });
  expect(restarted.problems).toEqual([]);
});

test('the stored part and the whole set of the same valves are no change', () => {
  const { valves, changed } = live();
  valves.apply({});
  expect(changed).not.toHaveBeenCalled();
  valves.apply({ AUTO_TITLE: false });
  const { current } = valves;
  valves.apply(readValves({ AUTO_TITLE: false }).good);
  expect(changed).toHaveBeenCalledOnce();
  expect(valves.current).toBe(current);
});

test('a read that was overtaken by newer values does not bring the old ones back', async () => {
  const { valves, changed } = live();
  const read = vi.fn().mockResolvedValueOnce({ MAX_MODELS: 5 }).mockResolvedValue({ MAX_MODELS: 7 });
  const refreshed = valves.refresh(read);
  valves.apply({ MAX_MODELS: 7 });
  await refreshed;
  expect(valves.current.MAX_MODELS).toBe(7);
  expect(changed).toHaveBeenCalledOnce();
});

test('no series of values throws, or leaves a bad one in force', async () => {
  const raw = fc.dictionary(fc.constantFrom(...VALVE_NAMES), fc.oneof(fc.jsonValue(), fc.string(), fc.nat(200)));
  await fc.assert(
    fc.property(fc.array(raw, { maxLength: 4 }), (series) => {
      const { valves, database } = live();
      for (const values of series) valves.apply(values);
      expect(valves.current.AGENT_ID).toMatch(/^[\w-]+$/);
      expect(valves.current.MAX_MODELS).toBeLessThanOrEqual(100);
      expect(JSON.stringify(live(database).valves.current)).toBe(JSON.stringify(valves.current));
    }),
    { seed: 1, numRuns: 100 },
  );
});

test.each([
  ['admin', '', true],
  ['user', '', false],
  ['admin', 'bob@example.com', false],
  ['user', 'bob@example.com, ANN@example.com', true],
  ['user', 'id-1', true],
  ['pending', 'id-1', false],
])('a %s account with OWNER_USERS %j is an owner: %s', (role, OWNER_USERS, expected) => {
  expect(isOwner({ id: 'ID-1', email: 'Ann@Example.com', role }, readValves({ OWNER_USERS }).valves)).toBe(expected);
});

test('a last good value that this version refuses gives way to the default', () => {
  expect(readValves({ MAX_MODELS: 500 }, { MAX_MODELS: 500 }).valves.MAX_MODELS).toBe(30);
});
