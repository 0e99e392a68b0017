import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Decision } from '../../server/routes/live-messages.ts';
import type { FormProps } from './card.tsx';

/** A tap that comes sooner was aimed at whatever was in this place before. */
const READY_AFTER_MS = 600;
/** How the Gateway writes a line break. A command could also hold these very characters, so they stay in view. */
const LINE_BREAK = '\\u{A}';
const LABELS: Record<Decision, string> = { deny: 'Deny', 'allow-once': 'Allow once', 'allow-always': 'Always allow' };

export function ApprovalForm({ prompt, busy, respond }: FormProps<'approval'>): VNode {
  const { title, description, subject, facts, warnings, decisions } = prompt;
  const lines = subject?.split(LINE_BREAK) ?? [];
  const [ready, setReady] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setReady, READY_AFTER_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <section class="content" aria-label="The request" tabIndex={0}>
        <p class="asked" dir="auto">
          {title} {lines.length > 1 && <span class="aside">{lines.length} lines</span>}
        </p>
        {description && <p dir="auto">{description}</p>}
        {warnings.map((warning) => (
          <p class="problem">{warning}</p>
        ))}
        {subject && (
          <pre dir="ltr">
            {lines.map((line, index) => (
              <code>
                {line}
                {index < lines.length - 1 && <span class="aside">{LINE_BREAK}</span>}
              </code>
            ))}
          </pre>
        )}
        <dl>
          {facts.map(([name, value]) => (
            <>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </>
          ))}
        </dl>
      </section>
      <footer>
        {decisions.map((decision) => (
          <button
            type="button"
            class={decision === 'allow-once' ? 'pill primary' : 'pill'}
            aria-disabled={busy || !ready}
            onClick={() => ready && respond(decision)}
          >
            {LABELS[decision]}
          </button>
        ))}
      </footer>
    </>
  );
}
