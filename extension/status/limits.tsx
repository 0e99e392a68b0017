import type { VNode } from 'preact';
import type { RateLimits } from '../../server/routes/live-messages.ts';
import { useView } from '../live/use-view.ts';
import { Problem } from '../ui/actions.tsx';
import { amount, moment, percent } from '../ui/format.ts';
import { Meter } from '../ui/meter.tsx';
import { Section, type SectionProps } from './section.tsx';

function Billing({ figure }: { figure: RateLimits['billing'][number] }): VNode {
  const { type, label, unit, period } = figure;
  const sums = [figure.amount ?? figure.used, figure.limit].flatMap((sum) =>
    sum === undefined ? [] : amount(sum, unit),
  );
  return (
    <p class="line">
      <bdi class="sentence">{[label ?? type, period].filter(Boolean).join(', ')}</bdi>
      <bdi>{sums.join(' of ')}</bdi>
    </p>
  );
}

function Limits({ limits }: { limits: RateLimits }): VNode {
  const { provider, displayName, plan, summary, stale, windows, billing, error } = limits;
  return (
    <>
      <p class="muted" dir="auto">
        {[displayName ?? provider, plan, summary, stale && 'last known figures'].filter(Boolean).join(' · ')}
      </p>
      {windows.map(({ label, usedPercent, resetAt }) => (
        <div class="window" key={label}>
          <p class="line">
            <span>
              <bdi>{label}</bdi> {resetAt && <span class="muted">resets {moment(resetAt)}</span>}
            </span>
            <bdi>
              <b>{percent(usedPercent / 100)}</b> <span class="muted">used</span>
            </bdi>
          </p>
          <Meter label={label} share={usedPercent / 100} />
        </div>
      ))}
      {billing.map((figure) => (
        <Billing key={`${figure.type} ${figure.label}`} figure={figure} />
      ))}
      <Problem text={error} />
    </>
  );
}

const hasNews = ({ windows, billing, plan, summary, error }: RateLimits): boolean =>
  Boolean(windows.length || billing.length || plan || summary || error);

export function LimitsSection({ chatId }: SectionProps): VNode {
  const watched = useView(chatId ? { name: 'limits', chatId } : undefined);
  const limits = watched.view?.limits;
  const empty = chatId ? "This model's provider reports no rate limits." : 'Shown once the chat has a session.';
  return (
    <Section title="Rate limits" watched={watched} empty={empty}>
      {limits && hasNews(limits) && <Limits limits={limits} />}
    </Section>
  );
}
