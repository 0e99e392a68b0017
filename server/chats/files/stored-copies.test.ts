import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { parseRow } from '../../gateway/rows.ts';
import type { Sessions } from '../../gateway/sessions.ts';
import { groupRuns } from '../../gateway/transcript.ts';
import { mediaPart } from '../../reply/media.ts';
import type { MediaPart } from '../../reply/reply.ts';
import { withStoredCopies } from './stored-copies.ts';

const row = (role: string, content: object[]) => ({ role, content, __openclaw: { runId: 'run' } });

function collect(rows: object[], named: MediaPart[]) {
  const transcript = vi.fn(async () => groupRuns(rows.flatMap((message) => parseRow(message) ?? [])));
  const sessions = Object.assign(new EventEmitter(), { transcript });
  const context = { sessions: sessions as unknown as Sessions, closing: new AbortController().signal };
  return { sessions, files: withStoredCopies(context, { sessionKey: 'key', runIds: ['run'] }, named, () => true) };
}

test('an image that a runtime made itself is read when the Gateway says that it has stored something', async () => {
  const rows = [row('assistant', [{ type: 'text', text: 'Here.' }])];
  const { sessions, files } = collect(rows, [{ kind: 'media', id: 'media:item', name: 'image' }]);
  rows.push(row('assistant', [{ type: 'image', url: '/stored/1', alt: 'fox.png' }]));
  sessions.emit('push', { kind: 'session', sessionKey: 'key', unseenRows: true });
  expect(await files).toEqual([{ kind: 'media', id: 'media:item', name: 'fox.png', storedAt: '/stored/1' }]);
  expect(sessions.listenerCount('push')).toBe(0);
});

test('a file named before a tool call is not waited for', async () => {
  const rows = [row('assistant', [{ type: 'text', text: 'MEDIA:early.png' }]), row('toolResult', [])];
  expect(await collect(rows, [mediaPart('early.png')]).files).toEqual([mediaPart('early.png')]);
});

test('a reply without files costs no read', async () => {
  const { sessions, files } = collect([], []);
  expect(await files).toEqual([]);
  expect(sessions.transcript).not.toHaveBeenCalled();
});
