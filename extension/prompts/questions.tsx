import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Question } from '../../server/routes/live-messages.ts';
import { AnswerForm } from './answer-form.tsx';
import type { FormProps } from './card.tsx';

type Draft = { chosen: string[]; typed: string };
type FieldProps = { question: Question; name: string; draft: Draft; change(draft: Draft): void };

const BLANK: Draft = { chosen: [], typed: '' };

/** Outlasts its card, so that you can look something up in another chat. */
const begun = signal<{ id: string; drafts: Draft[] } | undefined>();

const answerOf = ({ chosen, typed }: Draft): string[] => (typed.trim() ? [...chosen, typed.trim()] : chosen);

export function QuestionText({ question: { header, text, url } }: { question: Question }): VNode {
  return (
    <>
      {header && <bdi class="aside">{header}</bdi>}
      <span class="asked" dir="auto">
        {text}
      </span>
      {url && (
        <a href={url} target="_blank" rel="noopener noreferrer">
          {url}
        </a>
      )}
    </>
  );
}

function Field({ question, name, draft, change }: FieldProps): VNode {
  const { options, multiple, free } = question;
  const { chosen, typed } = draft;
  const own = options.length > 0 ? 'Another answer' : 'Your answer';
  const box = useRef<HTMLFieldSetElement>(null);
  const missing = answerOf(draft).length === 0 ? 'This question has no answer yet.' : '';
  // A press on Answer then leads here, which on a phone is often out of view.
  useLayoutEffect(() => box.current?.querySelector('input')?.setCustomValidity(missing), [missing]);
  function choose(label: string): void {
    if (!multiple) change({ chosen: [label], typed: '' });
    else change({ typed, chosen: chosen.includes(label) ? chosen.filter((one) => one !== label) : [...chosen, label] });
  }
  return (
    <fieldset ref={box}>
      <legend>
        <QuestionText question={question} />
      </legend>
      {options.map(({ label, description }) => (
        <label class="option" dir="auto">
          <input
            type={multiple ? 'checkbox' : 'radio'}
            name={name}
            checked={chosen.includes(label)}
            onChange={() => choose(label)}
          />
          <span>
            {label} {description && <span class="aside">{description}</span>}
          </span>
        </label>
      ))}
      {free && (
        <input
          type="text"
          dir="auto"
          aria-label={own}
          placeholder={own}
          value={typed}
          onInput={(event) => change({ chosen: multiple ? chosen : [], typed: event.currentTarget.value })}
        />
      )}
    </fieldset>
  );
}

export function QuestionForm({ prompt: { id, questions }, ...props }: FormProps<'question' | 'marked'>): VNode {
  const drafts = begun.value?.id === id ? begun.value.drafts : questions.map(() => BLANK);
  const answers = drafts.map(answerOf);
  return (
    <AnswerForm {...props} label="Answer" answers={answers.every((values) => values.length > 0) ? answers : undefined}>
      {questions.map((question, index) => (
        <Field
          question={question}
          name={`question-${index}`}
          draft={drafts[index] ?? BLANK}
          change={(draft) => {
            begun.value = { id, drafts: drafts.with(index, draft) };
          }}
        />
      ))}
    </AnswerForm>
  );
}
