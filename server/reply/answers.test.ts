import { expect, test } from 'vitest';
import { answersIn, answerText } from './answers.ts';
import { openQuestion } from './questions.ts';

const choice = (header: string, labels: string[], multiple = false) => ({
  ...openQuestion('Which?'),
  header,
  multiple,
  options: labels.map((label) => ({ label })),
});
const colour = choice('Colour', ['Red', 'Blue']);
const extras = choice('Extras', ['Lid', 'Salt, fine', 'Ice'], true);

test.each([
  [[colour], ' 2 ', [['Blue']]],
  [[colour], 'red', [['Red']]],
  [[colour], '3', [['3']]],
  [[colour], '1, 2', [['1, 2']]],
  [[choice('Count', ['2', '1'])], '1', [['1']]],
  [[extras], '3, lid,1', [['Ice', 'Lid']]],
  [[extras], 'salt, fine', [['Salt, fine']]],
  [[extras], '1, and hurry', [['1, and hurry']]],
  [[colour, extras], '1\r\n\r\n1,3', [['Red'], ['Lid', 'Ice']]],
  [[colour, extras], 'extras: 3\nColour: 2', [['Blue'], ['Ice']]],
  [[colour, extras], 'You choose', [['You choose'], ['You choose']]],
])('typed answer %#', (questions, typed, expected) => expect(answersIn(questions, typed)).toEqual(expected));

test('several answers go to the agent a line each', () => {
  expect(answerText([colour, extras], [['Red'], ['Lid', 'Ice']])).toBe('Colour: Red\nExtras: Lid, Ice');
});
