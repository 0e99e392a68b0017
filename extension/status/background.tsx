import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Action, Automation, BackgroundItem, JobView } from '../../server/routes/live-messages.ts';
import { useView } from '../live/use-view.ts';
import { Actions, stopOffer } from '../ui/actions.tsx';
import { Elapsed } from '../ui/elapsed.tsx';
import { moment, whole } from '../ui/format.ts';
import { AgentRow, LOOKS, type Look, Row } from '../ui/row.tsx';
import { Section, type SectionProps, useFold } from './section.tsx';

function JobRow({ chatId, job }: { chatId: string; job: JobView }): VNode {
  const [expanded, setExpanded] = useState(false);
  const { id: jobId, name, state, subject, step, ending, lastLine } = job;
  const running = state === 'running';
  return (
    <Row
      {...LOOKS[state]}
      name={name}
      time={<Elapsed {...job} running={running} />}
      detail={running ? step : [ending, lastLine].filter(Boolean).join(' · ')}
      hint={subject}
      expanded={expanded}
      onPress={() => setExpanded(!expanded)}
    >
      {expanded && <pre>{subject}</pre>}
      <Actions subject={name} offers={job.stoppable ? [stopOffer({ name: 'stop-job', chatId, jobId })] : []} />
    </Row>
  );
}

function automationLook({ runningSince, paused, failure, nextRunAt }: Automation): Look {
  if (runningSince) return LOOKS.running;
  const status = paused ? 'Paused' : nextRunAt ? `Next ${moment(nextRunAt)}` : 'Not scheduled';
  return { icon: failure ? 'failed' : 'waiting', status };
}

function AutomationRow({ chatId, automation }: { chatId: string; automation: Automation }): VNode {
  const { id: automationId, name, paused, runningSince, failure } = automation;
  const to = (change: 'run' | 'pause' | 'resume' | 'remove'): Action => ({
    name: 'change-automation',
    chatId,
    automationId,
    change,
  });
  const failed = failure && (failure.times > 1 ? `Failed ${whole(failure.times)} times in a row` : 'Failed');
  return (
    <Row
      {...automationLook(automation)}
      name={name}
      time={<Elapsed running={Boolean(runningSince)} startedAt={runningSince} />}
      detail={[failed, failure?.error].filter(Boolean).join(': ')}
    >
      <Actions
        subject={name}
        offers={[
          { label: 'Run', action: to('run'), question: 'Run it now?' },
          paused ? { label: 'Resume', action: to('resume') } : { label: 'Pause', action: to('pause') },
          { label: 'Remove', action: to('remove'), question: 'Remove it for good?' },
        ]}
      />
    </Row>
  );
}

function rowOf(chatId: string, item: BackgroundItem): VNode {
  switch (item.type) {
    case 'job':
      return <JobRow key={item.job.id} chatId={chatId} job={item.job} />;
    case 'automation':
      return <AutomationRow key={item.automation.id} chatId={chatId} automation={item.automation} />;
    case 'agent':
      return <AgentRow key={item.agent.id} agent={item.agent} />;
  }
}

export function BackgroundSection({ chatId }: SectionProps): VNode {
  const watched = useView(chatId ? { name: 'background', chatId } : undefined);
  const { items = [], pending = false, problems = [], jobsUnavailable } = watched.view ?? {};
  const fold = useFold(!watched.loading && items.some((item) => item.running));
  return (
    <Section
      title="Background"
      watched={{ ...watched, loading: watched.loading || pending, problem: watched.problem ?? problems.join(' ') }}
      empty="Nothing runs in the background for this chat."
      fold={fold}
      count={watched.view && items.length}
    >
      {chatId && (items.length > 0 || jobsUnavailable) && (
        <>
          <ul>{items.map((item) => rowOf(chatId, item))}</ul>
          {jobsUnavailable && (
            <p class="muted">Background commands and media jobs are not available on this Gateway.</p>
          )}
        </>
      )}
    </Section>
  );
}
