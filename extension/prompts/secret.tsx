import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { AnswerForm } from './answer-form.tsx';
import type { FormProps } from './card.tsx';
import { QuestionText } from './questions.tsx';

export function SecretForm({ prompt, ...props }: FormProps<'secret'>): VNode {
  const { name, reason, hosts, replaces } = prompt;
  const [value, setValue] = useState('');
  return (
    <AnswerForm {...props} label="Store secret" answers={value ? [[value]] : undefined}>
      <p class="asked">{name}</p>
      {reason && <p dir="auto">{reason}</p>}
      <dl>
        <dt>Allowed hosts</dt>
        <dd>{hosts.join(', ') || 'None'}</dd>
      </dl>
      {replaces && <p class="problem">This replaces the secret that is stored under that name.</p>}
      {/* This kind keeps a password manager from filling in, or offering to change, the Open WebUI login. */}
      <input
        type="password"
        autocomplete="one-time-code"
        aria-label="Secret value"
        placeholder="Secret value"
        value={value}
        onInput={(event) => setValue(event.currentTarget.value)}
      />
      <p class="aside">It goes to OpenClaw's secret store. Neither the chat nor the agent sees it.</p>
    </AnswerForm>
  );
}

/** It has no field, because an answer to a question in the text is a message, and every message is stored. */
export function SecretInText({ prompt, ...props }: FormProps<'marked'>): VNode {
  return (
    <AnswerForm {...props} label="Use the secret store" answers={[]}>
      {prompt.questions.map((question) => (
        <p>
          <QuestionText question={question} />
        </p>
      ))}
      <p class="problem">
        This seems to ask for a secret, and an answer would be saved with the conversation. Have the agent ask through
        OpenClaw's secret store instead. If it is no secret, answer with a message.
      </p>
    </AnswerForm>
  );
}
