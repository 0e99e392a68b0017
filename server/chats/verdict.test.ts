import { expect, test } from 'vitest';
import { sessionRowSchema } from '../gateway/session-row.ts';
import { groupRuns, rowsOfPage } from '../gateway/transcript.ts';
import { fold } from '../reply/fold.ts';
import { type Ending, emptyReply } from '../reply/reply.ts';
import { judge, type Verdict } from './verdict.ts';

const prompt = (key: string, more = {}) => ({ role: 'user', content: 'Hi', idempotencyKey: `${key}:user`, ...more });
const said = (runId: string, stopReason: string) => ({
  role: 'assistant',
  content: 'Text',
  stopReason,
  __openclaw: { runId },
});
const asked = [prompt('ours')];
const halfway = [...asked, said('ours', 'toolUse')];
const answered = [...asked, said('ours', 'stop')];
const recovery = prompt('new', { provenance: { sourceTool: 'main_session_restart_recovery' } });
const failure = (lastRunError: string) => ({ status: 'failed', lastRunId: 'ours', lastRunError });
const [done, stopped] = (['done', 'stopped'] as const).map((outcome): Ending => ({ type: 'end', outcome }));
const failed = (error: string): Ending => ({ type: 'end', outcome: 'failed', error });

type Case = {
  rows?: object[];
  row?: object;
  runIds?: string[];
  inFlight?: string;
  queuedInputs?: number;
  heard?: Ending;
  spoke?: boolean;
  cut?: boolean;
  overdue?: boolean;
};

test.each<[string, Case, Verdict | undefined]>([
  ['under way', { row: { hasActiveRun: true }, inFlight: 'ours' }, 'running'],
  ['its end was heard', { row: { hasActiveRun: true }, heard: done, spoke: true }, done],
  ['an empty end while it is queued', { rows: [], queuedInputs: 1, heard: done }, 'running'],
  ['its end is stored', { rows: answered, row: { status: 'running' } }, done],
  ['it never arrived', { rows: [], row: { status: 'done' } }, 'unsent'],
  ['a restart lost it from the queue', { rows: [], heard: done, cut: true }, 'unsent'],
  ['it ended in silence', { row: { status: 'done' } }, done],
  ['it failed', { row: failure('No credit') }, failed('No credit')],
  ['it timed out', { row: { status: 'timeout' } }, { type: 'end', outcome: 'failed', error: 'The run timed out.' }],
  [
    'the Gateway died before it began',
    { rows: asked, row: { status: 'done', lastRunId: 'earlier' }, cut: true },
    { ...failed('A restart of the Gateway cut this reply short.'), cut: true },
  ],
  ['someone stopped it', { row: { status: 'killed' } }, stopped],
  ['another run came after it', { rows: [...halfway, prompt('other')], row: { status: 'running' } }, done],
  [
    'it was cut, and another run came after it',
    { rows: [...halfway, prompt('other')], cut: true },
    failed('A restart of the Gateway cut this reply short.'),
  ],
  ['its process got SIGTERM', { row: failure('Claude Code process exited with code 143') }, 'resume'],
  ['its process got SIGKILL', { row: failure('Claude Code process exited with signal SIGKILL') }, 'resume'],
  ['its process went wrong', { row: failure('process exited with code 1') }, failed('process exited with code 1')],
  ['our order to resume never arrived', { row: { status: 'killed' }, runIds: ['ours', 'ours-resume-1'] }, 'resume'],
  [
    'the Gateway is recovering it',
    { rows: [...halfway, recovery], row: { status: 'running' }, cut: true },
    'recovering',
  ],
  [
    'the Gateway has recovered it',
    { rows: [...halfway, recovery, said('new', 'stop')], runIds: ['ours', 'new'] },
    done,
  ],
  ['a slow recovery is under way', { row: { hasActiveRun: true }, cut: true, overdue: true }, 'recovering'],
  ...[undefined, 'running', 'interrupted', 'killed'].flatMap((status): [string, Case, Verdict][] => [
    [`idle and ${status} just after a restart`, { row: { status, hasActiveRun: false }, cut: true }, 'recovering'],
    [`still idle and ${status}`, { row: { status, hasActiveRun: false }, cut: true, overdue: true }, 'resume'],
  ]),
])('%s', (_name, { rows = halfway, row, runIds = ['ours'], inFlight, heard, spoke, ...facts }, expected) => {
  const { queuedInputs = 0, cut = false, overdue = false } = facts;
  const reply = spoke ? fold(emptyReply, { type: 'paragraph', text: 'Text' }) : emptyReply;
  const transcript = {
    ...groupRuns(rowsOfPage({ messages: rows })),
    session: sessionRowSchema.parse({ key: 'session', ...row }),
    inFlight: inFlight ? { runId: inFlight, events: [] } : undefined,
    queuedInputs,
    hasMore: false,
  };

  const verdict = judge({ saved: { runIds, origin: 'user', reply }, transcript, heard, cut, overdue });

  expect(verdict).toEqual(typeof expected === 'object' ? expect.objectContaining(expected) : expected);
});
