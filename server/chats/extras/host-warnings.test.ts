import { pino } from 'pino';
import { afterEach, expect, test, vi } from 'vitest';
import { Host } from '../../openwebui/host.ts';
import { MISSING_HEADER } from '../../openwebui/names.ts';
import { emptyReply } from '../../reply/reply.ts';
import { LiveReply, type SavedReply } from '../live-reply.ts';
import { hostWarnings } from './host-warnings.ts';

afterEach(() => void vi.unstubAllGlobals());

const headers = { [MISSING_HEADER]: 'tasks.one,tasks.two' };

function start() {
  const host = new Host('http://open-webui.invalid', 'secret');
  const warn = hostWarnings({ host, log: pino({ enabled: false }), closing: new AbortController().signal } as never);
  /** The notes of an admin's reply whose status row gets this answer. */
  return async (answer: ResponseInit, userId = 'admin') => {
    const fetch = vi.fn(async () => new Response('null', answer));
    vi.stubGlobal('fetch', fetch);
    const saved = { chatId: 'chat', userId, turn: { user: { role: 'admin' } }, reply: emptyReply };
    const live = Object.assign(new LiveReply(saved as SavedReply, () => {}), { readers: 1 });
    await Promise.all([warn(live), host.fetch('emit', {}).catch(() => {})]);
    expect(fetch).toHaveBeenCalledOnce();
    return live.reply.parts.map((part) => 'text' in part && part.text);
  };
}

test.each([
  [{ status: 405 }, 'switched off, missing or broken'],
  [{ status: 200, headers }, 'lacks tasks.one, tasks.two.'],
  [{ status: 501, headers }, 'lacks tasks.one, tasks.two.'],
])('each admin is told of the answer %j once, and again if it was mended in between', async (answer, words) => {
  const notesFor = start();
  const told = [expect.stringContaining(words)];

  expect(await notesFor(answer)).toEqual(told);
  expect(await notesFor(answer)).toEqual([]);
  expect(await notesFor(answer, 'other')).toEqual(told);
  expect(await notesFor({ status: 200 })).toEqual([]);
  expect(await notesFor(answer)).toEqual(told);
});
