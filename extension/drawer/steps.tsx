import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Card, Step } from '../../server/routes/live-messages.ts';
import { Icon, type IconName } from '../ui/icon.tsx';
import { openLayer } from '../ui/layers.ts';
import { subagentNameOf } from '../ui/subagent-card.ts';
import { Markdown } from './markdown.tsx';

type FoldProps = { icon: IconName; name: string; children(): ComponentChildren };

/** Its inside is drawn only while it is open, which keeps a run of thousands of cards light. */
function Folded({ icon, name, children }: FoldProps): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="card" aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon name={icon} />
        <bdi>{name}</bdi>
        <Icon name="next" />
      </button>
      {open && <div class="card-body">{children()}</div>}
    </>
  );
}

function CardBody({ card: { input, output } }: { card: Card }): VNode {
  const fields = Object.entries((JSON.parse(input) as Record<string, unknown> | null) ?? {});
  return (
    <>
      {fields.length > 0 && <p class="label">Input</p>}
      {fields.map(([name, value]) => (
        <p class="field" key={name}>
          <span class="muted">{name}</span>
          <span dir="auto">{typeof value === 'string' ? value : JSON.stringify(value)}</span>
        </p>
      ))}
      {output && <p class="label">Output</p>}
      {output && <pre dir="auto">{output}</pre>}
    </>
  );
}

function toolStep(card: Card, childKey: string | undefined): VNode {
  const icon = card.failed ? 'failed' : card.output === undefined ? 'running' : 'done';
  if (!childKey) {
    return (
      <Folded icon={icon} name={card.name}>
        {() => <CardBody card={card} />}
      </Folded>
    );
  }
  const name = subagentNameOf(card.name) ?? card.name;
  return (
    <button type="button" class="card" onClick={() => openLayer({ kind: 'subagent', key: childKey, name })}>
      <Icon name={icon} />
      <bdi>{card.name}</bdi>
      <Icon name="next" />
    </button>
  );
}

function contentOf(step: Step): ComponentChildren {
  switch (step.kind) {
    case 'tool':
      return toolStep(step.card, step.childKey);
    case 'reasoning':
      return (
        <Folded icon="bulb" name="Thinking">
          {() => <Markdown text={step.text} />}
        </Folded>
      );
    case 'text':
      return <Markdown text={step.text} />;
    default:
      return <p dir="auto">{step.text}</p>;
  }
}

/** Preact skips an element that it is given again, so a change to one step costs one step. */
const drawn = new WeakMap<Step, VNode>();

export function drawStep(step: Step): VNode {
  const element = drawn.get(step) ?? (
    <li key={step.id} class={`step-${step.kind}`}>
      {contentOf(step)}
    </li>
  );
  drawn.set(step, element);
  return element;
}
