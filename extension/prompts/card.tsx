import type { VNode } from 'preact';
import type { PromptView, Response } from '../../server/routes/live-messages.ts';
import { fault } from '../live/state.ts';
import { Problem, useAction } from '../ui/actions.tsx';
import { ApprovalForm } from './approval.tsx';
import promptsCss from './prompts.css?inline';
import { QuestionForm } from './questions.tsx';
import { SecretForm, SecretInText } from './secret.tsx';

export const css: string = promptsCss;

export type FormProps<Kind extends PromptView['kind']> = {
  prompt: Extract<PromptView, { kind: Kind }>;
  busy: boolean;
  respond(response: Response): void;
};

/** Ours alone, so that no words of an agent's can make one kind of card pass for another. */
const TITLES: Record<PromptView['kind'], string> = {
  question: 'Question from the agent',
  marked: 'Question from the agent',
  secret: 'Secret request',
  approval: 'Approval needed',
};

function Form({ prompt, ...props }: FormProps<PromptView['kind']>): VNode {
  if (prompt.kind === 'approval') return <ApprovalForm prompt={prompt} {...props} />;
  if (prompt.kind === 'secret') return <SecretForm prompt={prompt} {...props} />;
  if (prompt.kind === 'marked' && prompt.secret) return <SecretInText prompt={prompt} {...props} />;
  return <QuestionForm prompt={prompt} {...props} />;
}

/** `count` is how many wait in this chat, this one included. */
export function Card({ prompt, count }: { prompt: PromptView; count: number }): VNode {
  const { run, busy, problem } = useAction();
  const title = TITLES[prompt.kind];
  const respond = (response: Response): void => void run({ name: 'respond', id: prompt.id, response });
  return (
    <section class={`prompt ${prompt.kind}`} aria-label={title}>
      <header>
        <b role="alert">{title}</b>
        {prompt.asker && <bdi>{prompt.asker}</bdi>}
        {count > 1 && <span class="more">1 of {count}</span>}
      </header>
      <Form prompt={prompt} busy={busy} respond={respond} />
      <Problem text={fault.value ?? problem} />
    </section>
  );
}
