import { expect, test } from 'vitest';
import { withText } from './outlet.ts';

const said = (text: string) => ({ type: 'message', content: [{ type: 'output_text', text }] });
const card = { type: 'function_call' };

test.each([
  { text: 'One.\nTwo!', expected: [said('One.'), card, said('Two!')] },
  { text: 'One.\nTwo.\n\nFooter', expected: [said('One.'), card, said('Two.\n\nFooter')] },
  { text: 'Eins.\nZwei.', expected: [card, said('Eins.\nZwei.')] },
])("a filter's $text keeps the card", ({ text, expected }) => {
  expect(withText([said('One.'), card, said('Two.')], text)).toEqual(expected);
});

test('a reply of cards alone gains the text', () => {
  expect(withText([card], 'Footer')).toMatchObject([card, said('Footer')]);
});
