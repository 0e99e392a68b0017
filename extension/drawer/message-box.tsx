import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Problem, useAction } from '../ui/actions.tsx';

type Props = { chatId: string; sessionKey: string; running: boolean };

/** A phone's keyboard has no Shift-Enter, so there Enter starts a new line, as in Open WebUI's composer. */
const sends = ({ key, shiftKey, isComposing }: KeyboardEvent): boolean =>
  key === 'Enter' && !shiftKey && !isComposing && !matchMedia('(pointer: coarse)').matches;

export function MessageBox({ chatId, sessionKey: key, running }: Props): VNode {
  const { run, busy, problem } = useAction();
  const [text, setText] = useState('');
  const [sent, setSent] = useState(false);

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    if (!text.trim() || !(await run({ name: 'message-subagent', chatId, key, text }))) return;
    setText((typed) => (typed === text ? '' : typed));
    setSent(true);
  }

  return (
    <form class="foot" onSubmit={send}>
      <Problem text={problem} />
      <div class="message-box">
        <textarea
          rows={1}
          dir="auto"
          aria-label="Message to the sub-agent"
          placeholder={sent && running ? 'Sent. It shows here once it is read' : 'Send it a message'}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => sends(event) && send(event)}
        />
        <button type="submit" class="pill primary" aria-disabled={busy || !text.trim()}>
          Send
        </button>
      </div>
    </form>
  );
}
