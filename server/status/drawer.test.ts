import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sharedSteps } from './steps.ts';
import { sessionKey, statusWith } from './testing/harness.ts';
import type { Step } from './views.ts';

const key = 'agent:main:subagent:1';
const prompt = { role: 'user', content: 'Count.', idempotencyKey: 'run:user' };

function childWith(messages: object[], row: object, inFlightRun?: object) {
  const session = { key, sessionId: 'id', spawnedBy: sessionKey, ...row };
  const limits: number[] = [];
  const status = statusWith({
    'sessions.describe': () => ({ session }),
    'sessions.list': () => ({ sessions: [] }),
    'chat.history': ({ limit, offset = 0 }: { limit: number; offset?: number }) => {
      limits.push(limit);
      const [start, stop] = [Math.max(messages.length - offset - limit, 0), messages.length - offset];
      const page = { messages: messages.slice(start, stop), hasMore: start > 0, nextOffset: offset + limit };
      return { ...page, totalMessages: messages.length, sessionInfo: session, inFlightRun };
    },
  });
  return { ...status, session, limits };
}

test('a run of 2,000 steps is opened with its task and a few rows', async () => {
  const steps = Array.from({ length: 2000 }, (_, n) => ({
    role: 'assistant',
    content: `Step ${n}`,
    stopReason: 'toolUse',
    __openclaw: { id: `row-${n}`, runId: 'run' },
  }));
  const { watch, limits } = childWith([prompt, ...steps], { status: 'done' });
  expect(await watch({ name: 'run', key, earlier: 0 })()).toMatchObject({
    head: { task: 'Count.', name: 'Count.', leftOut: 1961 },
    steps: steps.slice(-40).map(({ content }) => ({ text: content })),
  });
  expect(limits).toEqual([40, 1, 1]);
  expect(await watch({ name: 'run', key, earlier: 2 })()).toMatchObject({
    head: { leftOut: 0 },
    steps: { length: 2000 },
  });
});

test('a claude-cli run that stores nothing keeps what streamed after it is stopped', async () => {
  const { watch, link, session, pushRow } = childWith([prompt], {
    status: 'running',
    agentRuntime: { id: 'claude-cli' },
  });
  const run = watch({ name: 'run', key, earlier: 0 });
  expect(await run()).toMatchObject({ head: { storesAtEnd: true }, steps: [] });
  const data = { text: 'One, two.', itemId: 'a' };
  link.emit('frame', 'agent', { sessionKey: key, runId: 'run', stream: 'assistant', data });
  expect(await run()).toMatchObject({ from: 0, steps: [{ text: 'One, two.' }] });
  pushRow(Object.assign(session, { status: 'killed' }));
  expect(await run()).toMatchObject({ head: { state: 'stopped' }, from: 1, steps: [] });
});

test.each(['pushed', 'stored'])('a call that a run under way lists by name alone is filled in once %s', async (how) => {
  const frame = (data: object) => ({
    sessionKey: key,
    runId: 'run',
    stream: 'tool',
    data: { toolCallId: 'a', ...data },
  });
  const events = ['start', 'result'].map((phase) => frame({ phase, name: 'tool_call' }));
  const messages: object[] = [prompt];
  const { watch, link, session, pushRow } = childWith(messages, { status: 'running' }, { runId: 'run', events });
  const run = watch({ name: 'run', key, earlier: 0 });
  expect(await run()).toMatchObject({ steps: [{ card: { output: '', failed: false } }] });

  const args = { id: 'sessions_spawn', args: { label: 'Helper' } };
  const content = JSON.stringify({ status: 'accepted', childSessionKey: 'helper' });
  if (how === 'pushed') {
    link.emit('frame', 'session.tool', frame({ phase: 'start', name: 'tool_call', args }));
    link.emit('frame', 'session.tool', frame({ phase: 'result', result: { content } }));
  } else {
    const call = { type: 'toolCall', id: 'a', name: 'tool_call', arguments: args };
    messages.push(
      { role: 'assistant', content: [call], __openclaw: { id: 'call', runId: 'run' } },
      { role: 'toolResult', toolCallId: 'a', content, __openclaw: { id: 'result', runId: 'run' } },
    );
    pushRow(Object.assign(session, { status: 'done' }));
  }
  expect(await run()).toMatchObject({ steps: [{ card: { name: '🤖 Helper' }, childKey: 'helper' }] });
});

test('the steps that are sent always rebuild the whole list', async () => {
  const steps = fc.array(fc.constantFrom('a', 'b').map((text): Step => ({ id: text, kind: 'text', text })));
  const rebuilds = fc.property(steps, steps, (before, after) => {
    const from = sharedSteps(before, after);
    expect([...before.slice(0, from), ...after.slice(from)]).toEqual(after);
    expect(sharedSteps(before, [...before, ...after])).toBe(before.length);
  });
  await fc.assert(rebuilds, { seed: 1 });
});
