import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Action } from '../../server/routes/live-messages.ts';
import { act } from '../live/socket.ts';
import { page } from '../live/state.ts';

/** With `question`, it cannot be undone and is asked about first. */
export type Offer = { label: string; action: Action; question?: string };

export const stopOffer = (action: Action): Offer => ({ label: 'Stop', action, question: 'Stop it now?' });

export function useAction(): { run(action: Action): Promise<boolean>; busy: boolean; problem: string | undefined } {
  const [busy, setBusy] = useState(false);
  const [problem, setProblem] = useState<string>();
  async function run(action: Action): Promise<boolean> {
    if (busy) return false;
    setBusy(true);
    setProblem(undefined);
    try {
      await act(action);
      return true;
    } catch (error) {
      setProblem((error as Error).message);
      return false;
    } finally {
      setBusy(false);
    }
  }
  return { run, busy, problem };
}

export function Problem({ text }: { text: string | undefined }): VNode | null {
  if (!text) return null;
  return (
    <p class="problem" role="alert" dir="auto">
      {text}
    </p>
  );
}

/** What an owner can do to `subject`. The question, and any refusal, show in place. */
export function Actions({ subject, offers }: { subject: string; offers: Offer[] }): VNode | null {
  const { run, busy, problem } = useAction();
  const [asked, setAsked] = useState<string>();
  const group = useRef<HTMLDivElement>(null);
  const focusOn = useRef<string | undefined>(undefined);
  const asking = offers.find((offer) => offer.label === asked);

  // The button that had the focus has just been replaced.
  useLayoutEffect(() => {
    if (focusOn.current) group.current?.querySelector<HTMLElement>(`[name="${focusOn.current}"]`)?.focus();
    focusOn.current = undefined;
  });
  function ask(label: string | undefined): void {
    focusOn.current = label ? 'Cancel' : asked;
    setAsked(label);
  }

  if (!page.value?.owner || (offers.length === 0 && !problem)) return null;
  return (
    <div class="actions" ref={group}>
      {asking ? (
        <fieldset key="question" aria-label={asking.question}>
          <span>{asking.question}</span>
          <button type="button" class="pill" name="Cancel" onClick={() => ask(undefined)}>
            Cancel
          </button>
          <button
            type="button"
            class="pill danger"
            onClick={() => {
              ask(undefined);
              void run(asking.action);
            }}
          >
            {asking.label}
          </button>
        </fieldset>
      ) : (
        offers.map(({ label, action, question }) => (
          // Without a key, Pause turns into Resume in place and keeps the focus.
          <button
            type="button"
            class="pill"
            name={label}
            aria-label={`${label} ${subject}`}
            aria-disabled={busy}
            onClick={() => (question ? ask(label) : run(action))}
          >
            {label}
          </button>
        ))
      )}
      <Problem text={problem} />
    </div>
  );
}
