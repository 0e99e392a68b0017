import type { Question } from './questions.ts';

/** For each question in turn, the values that were chosen or typed. */
export type Answers = readonly (readonly string[])[];

/** Reads a typed message as the answer: numbers or labels, commas between several, and a line for each question. */
export function answersIn(questions: readonly Question[], message: string): Answers {
  const lines = message
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return questions.map((question, index) => {
    if (questions.length === 1) return valuesIn(question, message);
    const heading = `${question.header.toLowerCase()}:`;
    const headed = lines.find((line) => line.toLowerCase().startsWith(heading))?.slice(heading.length);
    // Where it is unclear which words answer which question, the agent gets all of them for each.
    return valuesIn(question, headed || (lines.length === questions.length && lines[index]) || message);
  });
}

function valuesIn({ options, multiple }: Question, typed: string): string[] {
  const labelFor = (words: string): string | undefined => {
    const named = options.find(({ label }) => label.toLowerCase() === words.trim().toLowerCase());
    return (named ?? (/^\s*\d+\s*$/.test(words) ? options[Number(words) - 1] : undefined))?.label;
  };
  const labels = (multiple && !labelFor(typed) ? typed.split(',') : [typed]).map(labelFor);
  return labels.every((label) => label !== undefined) ? [...new Set(labels)] : [typed.trim()];
}

/** The answers as a message to the agent. */
export function answerText(questions: readonly Question[], answers: Answers): string {
  const lines = questions.map(({ header, text, options }, index) => {
    const values = answers[index]?.map((chosen) => options.find(({ label }) => label === chosen)?.value ?? chosen);
    return (questions.length > 1 ? `${header || text}: ` : '') + (values ?? []).join(', ');
  });
  return lines.join('\n');
}
