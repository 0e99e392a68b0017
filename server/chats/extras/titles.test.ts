import { expect, test } from 'vitest';
import { isPlaceholder } from '../../openwebui/titles.ts';
import { titleFrom, titleRequest } from './titles.ts';

test.each([
  ['"🍵 Brewing tea"\nHope that helps!', '🍵 Brewing tea'],
  ['\n**Title:** “🍵 Bob’s tea”\r\n', '🍵 Bob’s tea'],
  ['x'.repeat(200), 'x'.repeat(80)],
  [`${'x'.repeat(75)} 👨‍👩‍👧`, 'x'.repeat(75)],
  ['NO_REPLY', ''],
])('the answer %j gives the title %j', (answer, title) => {
  expect(titleFrom(answer)).toBe(title);
});

test('only a second message asks for a title, with the start of each side', () => {
  const exchange = [
    { role: 'user', text: 'q'.repeat(1000) },
    { role: 'assistant', text: 'a'.repeat(1000) },
  ] as const;
  expect(titleRequest({ kind: 'message', history: [...exchange] })).toMatch(/\nUser: q{400}\n\nAssistant: a{400}$/);
  expect(titleRequest({ kind: 'message', history: [] })).toBeUndefined();
  expect(titleRequest({ kind: 'message', history: [...exchange, ...exchange] })).toBeUndefined();
  expect(titleRequest({ kind: 'continue', history: [...exchange] })).toBeUndefined();
});

test.each([
  ['New Chat', 'Hello', true],
  ['Hello', ' Hello\n', true],
  ['Look', 'Look ![a cat](cat.png) <details>\nhidden</details>', true],
  ['Use Weather', 'Use <$weather|Weather>', true],
  ['Hell', 'Hello', false],
  ['👋 A greeting', 'Hello', false],
])("whether %j is Open WebUI's own title for %j: %j", (title, message, own) => {
  expect(isPlaceholder(title, [message])).toBe(own);
});
