import { expect, test } from 'vitest';
import { parsePush } from '../gateway/pushes.ts';
import { foldAll } from '../reply/fold.ts';
import { emptyReply, type RunEvent } from '../reply/reply.ts';
import { itemsOf } from './items.ts';

/** These frames are written by hand: OpenClaw's own runtime sends none. */
function shownAfter(phases: object[], ...later: RunEvent[]) {
  const events = phases.flatMap((data, seq) => {
    const push = parsePush('agent', { sessionKey: 'key', runId: 'run', stream: 'compaction', seq, data });
    return push?.kind === 'run' ? push.events : [];
  });
  const items = itemsOf(foldAll(emptyReply, [...events, ...later]), 'reply');
  return items.map((item) => [item.id, item.type === 'message' ? item.content[0].text : item.type]);
}

const start = { phase: 'start' };
const id = 'reply:compaction:run:0';

test.each([
  [{ completed: true }, 'open_webui:context_compaction'],
  [{ completed: false }, '🧹 Compaction failed. The conversation goes on as it was.'],
  [{ completed: false, outcome: 'skipped' }, '🧹 Compaction skipped: nothing is old enough to summarise yet.'],
  [{ completed: false, outcome: 'aborted' }, '🧹 Compaction stopped.'],
])('a live compaction that ends %j takes the place of its own line', (end, shown) => {
  expect(shownAfter([start])).toEqual([[id, '🧹 Compacting context…']]);
  expect(shownAfter([start, { phase: 'end', ...end }])).toEqual([[id, shown]]);
});

test('a compaction does not run on after Stop', () => {
  expect(shownAfter([start], { type: 'end', outcome: 'stopped' })).toEqual([[id, '🧹 Compaction stopped.']]);
});
