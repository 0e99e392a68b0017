import type { VNode } from 'preact';
import { useView } from '../live/use-view.ts';
import { whole } from '../ui/format.ts';
import { AgentRow, SubagentRow } from '../ui/row.tsx';
import { Section, type SectionProps, Trouble, useFold } from './section.tsx';

const countOf = (listed: number, total: number): string | number =>
  listed < total ? `${whole(listed)} of ${whole(total)}` : total;

export function SubagentsSection({ chatId }: SectionProps): VNode {
  const watched = useView(chatId ? { name: 'subagents', chatId } : undefined);
  const { subagents = [], total = 0, running = 0 } = watched.view ?? {};
  const fold = useFold(!watched.loading && running > 0);
  const reading = chatId && fold.open && !watched.loading && total > 0;
  const previews = useView(reading ? { name: 'previews', chatId } : undefined);
  return (
    <Section
      title="Subagents"
      watched={watched}
      empty="This chat has spawned no sub-agents."
      fold={fold}
      count={watched.view && countOf(subagents.length, total)}
    >
      {total > 0 && (
        <>
          <ul>
            {subagents.map((subagent) => (
              <SubagentRow key={subagent.key} subagent={subagent} />
            ))}
          </ul>
          {!watched.problem && <Trouble watched={previews} />}
        </>
      )}
    </Section>
  );
}

export function AgentsSection({ chatId }: SectionProps): VNode {
  const watched = useView(chatId ? { name: 'agents', chatId } : undefined);
  const { agents = [], total = 0 } = watched.view ?? {};
  const fold = useFold(!watched.loading && agents.some((agent) => agent.running));
  return (
    <Section
      title="In-process agents"
      watched={watched}
      empty="This chat has no Claude Code Agent calls."
      fold={fold}
      count={watched.view && countOf(agents.length, total)}
    >
      {total > 0 && (
        <ul>
          {agents.map((agent) => (
            <AgentRow key={agent.id} agent={agent} />
          ))}
        </ul>
      )}
    </Section>
  );
}
