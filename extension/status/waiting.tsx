import type { VNode } from 'preact';
import type { PromptView } from '../../server/routes/live-messages.ts';
import { promptsElsewhere } from '../live/state.ts';

function summaryOf(prompt: PromptView): string {
  if (prompt.kind === 'approval') return `Approval: ${prompt.of === 'exec' ? prompt.subject : prompt.title}`;
  return prompt.kind === 'secret' ? `Secret: ${prompt.name}` : `Question: ${prompt.questions[0]?.text}`;
}

/** Leads to the user's other chats in which something waits. */
export function WaitingSection(): VNode | null {
  if (promptsElsewhere.value.length === 0) return null;
  return (
    <section aria-label="Waiting in other chats">
      <h3>Waiting in other chats</h3>
      {promptsElsewhere.value.map((prompt) => (
        <a key={prompt.id} class="waiting" href={`/c/${encodeURIComponent(prompt.chatId)}`} dir="auto">
          {summaryOf(prompt)}
        </a>
      ))}
    </section>
  );
}
