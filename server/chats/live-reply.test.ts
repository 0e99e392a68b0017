import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import { emptyReply } from '../reply/reply.ts';
import { LiveReply, type SavedReply } from './live-reply.ts';

test.each(['end', 'abort'])('a wait outlasts other changes, and leaves no listener after an %s', async (last) => {
  const live = new LiveReply({ reply: emptyReply } as SavedReply, () => {});
  const closing = new AbortController();
  const waited = live
    .until(() => live.ended, closing.signal)
    .then(
      () => 'end',
      () => 'abort',
    );
  live.apply({ type: 'text', segment: '', all: 'Hello' });
  await new Promise(setImmediate);
  if (last === 'end') live.apply({ type: 'end', outcome: 'done' });
  else closing.abort();

  expect(await waited).toBe(last);
  expect([...live.listeners('change'), ...getEventListeners(closing.signal, 'abort')]).toEqual([]);
});
