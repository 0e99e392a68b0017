import type { Step } from '../stack/model/script.ts';
import type { ChatPage } from '../support/chat-page.ts';

export function promptsOf({ page }: ChatPage) {
  const card = (name: string) => page.getByRole('region', { name, exact: true });
  const [question, secret, approval] = [
    card('Question from the agent'),
    card('Secret request'),
    card('Approval needed'),
  ];
  return {
    question,
    secret,
    approval,
    press: (name: string) => question.or(secret).or(approval).getByRole('button', { name, exact: true }).click(),
  };
}

/** The life of a card that a test lets expire. It has to reach the page in that time, also on a busy machine. */
export const SOON_MS = 4000;

/** Collects the text of every card from now on. One that soon expires can come and go between two looks. */
export async function recordCards({ page }: ChatPage): Promise<() => Promise<string>> {
  const seen = await page.evaluateHandle(() => {
    const texts = new Set<string | null | undefined>();
    for (const { shadowRoot: root } of document.querySelectorAll('claw-ui')) {
      const observer = new MutationObserver(() => texts.add(root?.querySelector('.prompt')?.textContent));
      if (root) observer.observe(root, { childList: true, subtree: true });
    }
    return texts;
  });
  return () => seen.evaluate((texts) => [...texts].join('\n'));
}

export const choice = (id: string, question: string, labels: string[], more = {}) => ({
  id,
  header: id,
  question,
  options: labels.map((label) => ({ label })),
  ...more,
});

export const askUser = (...questions: object[]): Step => ({ tools: [{ name: 'ask_user', args: { questions } }] });

export const colour = choice('colour', 'Which colour?', ['Red', 'Blue']);
export const colourInReply = '**colour**\n\nWhich colour?\n\n1. Red\n2. Blue';
