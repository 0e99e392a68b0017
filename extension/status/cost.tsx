import type { VNode } from 'preact';
import type { CostView, Spend } from '../../server/routes/live-messages.ts';
import { useView } from '../live/use-view.ts';
import { amount, percent, whole } from '../ui/format.ts';
import { Section, type SectionProps } from './section.tsx';

const MOST_NAMED = 20;
const FEWEST_BARS = 24;

const sum = (spends: (Spend | undefined)[]): Spend => ({
  tokens: spends.reduce((tokens, spend) => tokens + (spend?.tokens ?? 0), 0),
  dollars: spends.reduce((dollars, spend) => dollars + (spend?.dollars ?? 0), 0),
});

function Share({ name, spend, total }: { name: string; spend: Spend | undefined; total: Spend }): VNode {
  return (
    <tr>
      <th scope="row">
        <bdi>{name}</bdi>
      </th>
      <td>{spend ? whole(spend.tokens) : 'unknown'}</td>
      {total.dollars > 0 && <td>{spend && amount(spend.dollars, 'USD')}</td>}
      <td>{spend && percent(spend.tokens / total.tokens)}</td>
    </tr>
  );
}

function Plot({ turns }: { turns: number[] }): VNode {
  const most = Math.max(...turns, 1);
  const label = `Context use by turn, from ${whole(turns[0] ?? 0)} to ${whole(turns.at(-1) ?? 0)} tokens`;
  return (
    <figure>
      <svg
        viewBox={`0 0 ${Math.max(turns.length, FEWEST_BARS)} 1`}
        preserveAspectRatio="none"
        role="img"
        aria-label={label}
      >
        {turns.map((tokens, turn) => (
          <rect key={turn} x={turn} y={1 - tokens / most} width={0.75} height={tokens / most}>
            <title>{whole(tokens)} tokens</title>
          </rect>
        ))}
      </svg>
      <figcaption class="line muted">
        <span>Context use by turn</span>
        <bdi>peak {whole(most)}</bdi>
      </figcaption>
    </figure>
  );
}

function Cost({ cost: { chat, subagents, turns }, total }: { cost: CostView; total: Spend }): VNode {
  const rest = subagents.slice(MOST_NAMED).map(({ spend }) => spend);
  return (
    <>
      <p class="line">
        <bdi>{whole(total.tokens)} tokens</bdi>
        {total.dollars > 0 ? <b>about {amount(total.dollars, 'USD')}</b> : <span class="muted">no price known</span>}
      </p>
      {subagents.length > 0 && (
        <table aria-label="Tokens, cost and share of the tokens">
          <tbody>
            <Share name="This chat" spend={chat} total={total} />
            {subagents.slice(0, MOST_NAMED).map(({ key, name, spend }) => (
              <Share key={key} name={name} spend={spend} total={total} />
            ))}
            {rest.length > 0 && <Share name={`${whole(rest.length)} older`} spend={sum(rest)} total={total} />}
          </tbody>
        </table>
      )}
      {turns.length > 1 && <Plot turns={turns} />}
    </>
  );
}

export function CostSection({ chatId }: SectionProps): VNode {
  const watched = useView(chatId ? { name: 'cost', chatId } : undefined);
  const cost = watched.view;
  const total = sum([cost?.chat, ...(cost?.subagents.map(({ spend }) => spend) ?? [])]);
  return (
    <Section title="Cost" watched={watched} empty="Nothing has been spent yet.">
      {cost && total.tokens > 0 && <Cost cost={cost} total={total} />}
    </Section>
  );
}
