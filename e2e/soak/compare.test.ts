import { expect, test, vi } from 'vitest';
import type { SavedMessage } from '../support/owui.ts';
import { compare, RECOVERED } from './compare.ts';

const USER = 'user';
const said = (text: string) => ({ role: 'assistant', content: [{ type: 'text', text }] });
const asked = { role: 'user', content: 'Hello' };
const recovery = { role: 'user', content: 'Go on', provenance: { sourceTool: 'main_session_restart_recovery' } };
const transcript = [asked, said('A'), recovery, said(RECOVERED), asked, said('B')];

const message = (text: string) =>
  (text === USER
    ? { role: 'user' }
    : { role: 'assistant', done: true, output: [{ type: 'message', content: [{ text }] }] }) as SavedMessage;

test.each([
  ['a recovery after its run', [USER, 'A', RECOVERED, USER, 'B'], {}],
  ['a recovery after a message that was waiting', [USER, 'A', USER, 'B', RECOVERED], {}],
  ['a recovery that is missing', [USER, 'A', USER, 'B'], { lost: 1, doubled: 1 }],
  ['a recovery written twice', [USER, 'A', RECOVERED, USER, 'B', RECOVERED], { doubled: 1 }],
  ['a reply that is missing', [USER, 'A', RECOVERED, USER], { lost: 1 }],
  ['replies that changed places', [USER, 'B', USER, 'A', RECOVERED], { outOfOrder: 2 }],
])('the soak counts %s', (_, chat, faults) => {
  vi.spyOn(console, 'log').mockImplementation(() => {});
  const counts = compare(transcript, chat.map(message), chat.length, 2);
  expect(counts).toMatchObject({ lost: 0, doubled: 0, outOfOrder: 0, unfinished: 0, ...faults });
});
