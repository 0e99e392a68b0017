import { keepRead } from '../gateway/keep-read.ts';
import type { Push } from '../gateway/pushes.ts';
import { isBusy } from '../gateway/session-row.ts';
import { recentChildrenOf, rowAt, taskOf } from '../gateway/subagents.ts';
import type { Transcript } from '../gateway/transcript.ts';
import { listen } from '../listen.ts';
import { proveChild, recordChildRemoval, recordChildRow, recordTask } from './child-index.ts';
import { type ChildRun, withPush, withTranscript } from './child-run.ts';
import { controlUiUrl } from './control-ui.ts';
import { type Feed, onRecords, onSettled } from './feed.ts';
import type { Sources } from './sources.ts';
import { sharedSteps, stepsOf } from './steps.ts';
import { subagentView } from './subagents.ts';
import type { RunHead, RunView, Step } from './views.ts';

export type DrawerRequest = { chatId: string; key: string; earlier: number; owner: boolean };

const FIRST_ROWS = 40;
const EARLIER_ROWS = 1000;

function headOf(sources: Sources, { chatId, key, owner }: DrawerRequest, leftOut: number): RunHead | undefined {
  const { records, valves } = sources;
  const family = records.subagents.list(chatId);
  const child = family.find((other) => other.id === key);
  return (
    child && {
      ...subagentView(child, family),
      task: records.subagentTasks.get(chatId, key)?.task,
      model: child.model,
      controlUiUrl: owner && !child.removed ? controlUiUrl(valves.current.CONTROL_UI_URL, key) : undefined,
      children: family.filter((other) => other.parentKey === key).map((other) => subagentView(other, family)),
      leftOut,
      removed: child.removed === true,
      storesAtEnd: child.runtime === 'claude-cli',
    }
  );
}

type Reading = { transcript: Transcript; leftOut: number };

async function readChild(sources: Sources, { chatId, key }: DrawerRequest, mostRows: number): Promise<Reading> {
  const { link, sessions, records } = sources;
  const [transcript, { total }] = await Promise.all([sessions.transcript(key, { mostRows }), rowAt(link, key, 0)]);
  if (transcript.session) recordChildRow(sources, transcript.session);
  else recordChildRemoval(records, chatId, key);
  if (total > 0 && !records.subagentTasks.get(chatId, key)) {
    const { row: first } = await rowAt(link, key, total - 1);
    if (first?.kind === 'prompt') recordTask(records, chatId, key, taskOf(first.text));
  }
  return { transcript, leftOut: transcript.hasMore ? Math.max(total - mostRows, 1) : 0 };
}

/** A sub-agent's newest steps, then its pushes. */
export function watchRun(sources: Sources, request: DrawerRequest, feed: Feed<RunView>): void {
  const { link, sessions } = sources;
  const { chatId, key } = request;
  let mostRows = FIRST_ROWS + request.earlier * EARLIER_ROWS;
  let runs: readonly ChildRun[] = [];
  let leftOut = 0;
  let head: RunHead | undefined;
  let sent: Step[] = [];
  /** Pushes that arrive during a read, to be played again on top of it. */
  let heard: Push[] | undefined;

  function publish(): void {
    if (!head) return;
    const steps = stepsOf(runs, head.task);
    const from = sharedSteps(sent, steps);
    sent = steps;
    feed.publish({ head, from, steps: steps.slice(from) });
  }

  listen(feed.signal, sessions, 'push', (push: Push): void => {
    if (push.sessionKey !== key) return;
    // The next read then starts where this one did.
    if (push.kind === 'row') mostRows += 1;
    heard?.push(push);
    const before = runs;
    if (head) runs = withPush(runs, push);
    if (runs !== before) publish();
  });
  onRecords(sources, chatId, feed.signal, () => {
    head &&= headOf(sources, request, leftOut);
    publish();
  });
  const readAgain = keepRead(link, feed, async () => {
    await proveChild(sources, chatId, key);
    heard = [];
    try {
      const [{ transcript, ...reading }, children] = await Promise.all([
        readChild(sources, request, mostRows),
        recentChildrenOf(link, key),
      ]);
      for (const row of children) recordChildRow(sources, row);
      // A session that was removed while its drawer is open keeps what is on screen.
      if (transcript.session) runs = withTranscript(runs, transcript, isBusy(transcript.session));
      runs = heard.reduce(withPush, runs);
      leftOut = reading.leftOut;
    } finally {
      heard = undefined;
    }
    head = headOf(sources, request, leftOut);
    publish();
  });
  onSettled(sources, (settled) => settled === key, feed.signal, readAgain);
}
