import { expect, test } from 'vitest';
import { escapeMarkdown } from '../openwebui/markdown.ts';
import { WITHHELD, withoutWithheld } from './typed-answers.ts';

test('a withheld message is blank in the history of every later turn', () => {
  const texts = ['Store my key', 'Which?', 'hunter2', `*${escapeMarkdown(WITHHELD)}*`, 'Go on', 'Done.'];
  const history = texts.map((text, index) => ({ role: index % 2 ? ('assistant' as const) : ('user' as const), text }));
  expect(withoutWithheld(history).map(({ text }) => text)).toEqual(texts.with(2, ''));
});
