import { z } from 'zod';
import { maybeText } from '../lenient.ts';
import { foldAll, textOf } from '../reply/fold.ts';
import { emptyReply } from '../reply/reply.ts';
import type { AnnouncedChild } from './announcements.ts';
import type { GatewayLink } from './link.ts';
import { taskOf } from './subagents.ts';
import { readTranscript } from './transcript.ts';

type ChildResult = { label: string | undefined; task: string | undefined; text: string; failed: boolean };

const tasksSchema = z.object({
  tasks: z.array(
    z.object({ runId: maybeText, title: maybeText, status: maybeText, progressSummary: maybeText, error: maybeText }),
  ),
});

export async function readChildResult(
  link: GatewayLink,
  parentKey: string,
  child: AnnouncedChild,
): Promise<ChildResult> {
  const { session, runs } = await readTranscript(link, child.sessionKey, { mostRows: 200 });
  if (session) {
    const closing = runs.at(-1)?.events ?? [];
    const said = textOf(
      foldAll(emptyReply, closing.slice(closing.findLastIndex((event) => event.type === 'tool-result') + 1)),
    );
    const failed = session.status === 'failed';
    const task = runs[0]?.prompt && taskOf(runs[0].prompt.text);
    return { label: session.label, task, text: (failed && session.lastRunError) || said, failed };
  }
  // A sub-agent spawned with `cleanup: "delete"` has no session left, but its task row stays.
  const { tasks } = link.offers('tasks.list')
    ? await link.request('tasks.list', { sessionKey: parentKey }, tasksSchema)
    : { tasks: [] };
  const row = tasks.find((task) => task.runId === child.runId);
  const text = row?.error ?? row?.progressSummary ?? 'Its result was removed with its session.';
  return { label: row?.title, task: undefined, text, failed: row?.status === 'failed' };
}
