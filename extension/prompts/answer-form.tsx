import type { ComponentChildren, VNode } from 'preact';
import type { Response } from '../../server/routes/live-messages.ts';

type Props = {
  /** Undefined until all that is needed has been given. */
  answers: string[][] | undefined;
  label: string;
  busy: boolean;
  respond(response: Response): void;
  children: ComponentChildren;
};

export function AnswerForm({ answers, label, busy, respond, children }: Props): VNode {
  function submit(event: Event): void {
    event.preventDefault();
    if (answers) respond(answers);
  }
  return (
    <form onSubmit={submit} autocomplete="off">
      <div class="content">{children}</div>
      <footer>
        <button type="button" class="pill" aria-disabled={busy} onClick={() => respond(null)}>
          Skip
        </button>
        <button type="submit" class="pill primary" aria-disabled={busy || !answers}>
          {label}
        </button>
      </footer>
    </form>
  );
}
