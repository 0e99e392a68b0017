import { type Automation, automationsOf } from '../gateway/automations.ts';
import { type Job, jobsOf, pushesJobs } from '../gateway/jobs.ts';
import { keepRead } from '../gateway/keep-read.ts';
import { reasonOf } from '../log.ts';
import { cut } from '../reply/tools.ts';
import type { ChatRecord, Shelf } from '../store/chat-records.ts';
import { agentsOf } from './agents.ts';
import { firstStep } from './command-step.ts';
import { type Feed, onRecords, onSettled } from './feed.ts';
import type { Records } from './records.ts';
import type { OwnChat, Sources } from './sources.ts';
import type { BackgroundItem, BackgroundView, JobView } from './views.ts';

const MOST_FINISHED = 5;
const MOST_LINE_CHARACTERS = 200;
const MEDIA_NAMES = { image: 'Image', music: 'Music', video: 'Video' };

export function recordJob(records: Records, chatId: string, job: Job): void {
  records.jobs.put(chatId, { ...job, at: job.startedAt ?? 0 });
}

export function recordAutomation(records: Records, chatId: string, automation: Automation): void {
  records.automations.put(chatId, { ...automation, at: 0, state: automation.runningSince ? 'running' : 'idle' });
}

function dropUnlisted(
  shelf: Shelf<ChatRecord & { sessionKey: string | undefined }>,
  { chatId, sessionKey }: OwnChat,
  listed: readonly { id: string }[],
): void {
  for (const { id, ...record } of shelf.list(chatId)) {
    if (record.sessionKey === sessionKey && !listed.some((other) => other.id === id)) shelf.remove(chatId, id);
  }
}

/** False on a Gateway that cannot list them. */
export async function readJobs({ link, records }: Sources, chat: OwnChat): Promise<boolean> {
  const jobs = await jobsOf(link, chat.sessionKey);
  dropUnlisted(records.jobs, chat, jobs ?? []);
  for (const job of jobs ?? []) recordJob(records, chat.chatId, job);
  return jobs !== undefined;
}

export async function readAutomations({ link, records }: Sources, chat: OwnChat): Promise<void> {
  const automations = await automationsOf(link, chat.sessionKey);
  dropUnlisted(records.automations, chat, automations);
  for (const automation of automations) recordAutomation(records, chat.chatId, automation);
}

function jobView(records: Records, chatId: string, { sessionKey: _key, processId, ...job }: Job): JobView {
  if (job.kind !== 'command') return { ...job, name: MEDIA_NAMES[job.kind], step: job.subject };
  const call = processId ? records.commands.get(chatId, processId) : undefined;
  const subject = call?.command ?? job.subject;
  const step = firstStep(subject);
  return {
    ...job,
    subject,
    name: call?.title || step || 'Command',
    step: call?.title ? step : undefined,
    lastLine: job.lastLine && cut(job.lastLine, MOST_LINE_CHARACTERS),
  };
}

/** What runs comes first, then the automations that wait, then the newest jobs that have ended. */
export function backgroundOf(sources: Sources, chatId: string): BackgroundItem[] {
  const { records } = sources;
  const jobs = records.jobs.list(chatId);
  const ended = jobs.filter((job) => job.state !== 'running').sort((a, b) => (b.endedAt ?? 0) - (a.endedAt ?? 0));
  const jobItem = (job: Job): BackgroundItem => ({
    type: 'job',
    running: job.state === 'running',
    job: jobView(records, chatId, job),
  });
  const items: BackgroundItem[] = [
    ...jobs.filter((job) => job.state === 'running').map(jobItem),
    ...agentsOf(sources, chatId)
      .filter((agent) => agent.running && agent.state === 'background')
      .map((agent) => ({ type: 'agent', running: true, agent }) as const),
    ...records.automations
      .list(chatId)
      .map((automation) => ({ type: 'automation', running: automation.state === 'running', automation }) as const),
    ...ended.slice(0, MOST_FINISHED).map(jobItem),
  ];
  return items.sort((a, b) => Number(b.running) - Number(a.running));
}

export function watchBackground(sources: Sources, chat: OwnChat, feed: Feed<BackgroundView>): void {
  const { link } = sources;
  // A source has an entry once it has answered, which is its problem if it had one.
  const answers = new Map<'jobs' | 'automations', string | undefined>();
  let jobsUnavailable = false;
  function publish(): void {
    if (answers.size === 0) return;
    const problems = [...new Set(answers.values())].filter((problem) => problem !== undefined);
    feed.publish({ items: backgroundOf(sources, chat.chatId), pending: answers.size < 2, problems, jobsUnavailable });
  }
  function follow(source: 'jobs' | 'automations', read: () => Promise<void>): () => void {
    const answer = (problem?: string): void => {
      answers.set(source, problem);
      publish();
    };
    return keepRead(link, { signal: feed.signal, fail: (error) => answer(reasonOf(error)) }, async () => {
      await read();
      answer();
    });
  }
  const readJobsAgain = follow('jobs', async () => {
    jobsUnavailable = !(await readJobs(sources, chat));
  });
  follow('automations', () => readAutomations(sources, chat));
  onRecords(sources, chat.chatId, feed.signal, publish);
  // A process list has no pushes of its own. But a run starts each command, and its end wakes another.
  onSettled(sources, (key) => key === chat.sessionKey && !pushesJobs(link), feed.signal, readJobsAgain);
}
