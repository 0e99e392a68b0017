import { expect, test } from 'vitest';
import { withoutMarkup } from './without-markup.ts';

test.each([
  ['## Result\n\n**Seven**, in `a.txt`.', 'Result Seven, in a.txt.'],
  ['See [the report](https://example.org/a).', 'See the report.'],
  ['Prices:\n| Drink | Price |\n|---|--:|\n| Tea | 2.50 |', 'Prices: · Drink · Price · Tea · 2.50'],
  ['| Drink | Price | | --- | --: | | Tea | 2.50 |', 'Drink · Price · Tea · 2.50'],
  ['```sh\nls\n```', 'ls'],
  ['2**3 and 4**5, a||b, rows[0](x), snake_case, #12', '2**3 and 4**5, a||b, rows[0](x), snake_case, #12'],
])('%j reads as %j', (markdown, words) => {
  expect(withoutMarkup(markdown)).toBe(words);
});
