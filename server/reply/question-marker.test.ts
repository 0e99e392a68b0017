import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitAtMarker } from './question-marker.ts';
import { shownText } from './shown-text.ts';

const MARKER = 'OpenClaw needs input:';

function outline(body: string): string[] {
  return splitAtMarker(`${MARKER}${body}`, true).questions.map(
    ({ header, text, options, multiple }) =>
      `${header}|${text}|${options.map(({ label, description }) => [label, description].filter(Boolean).join('=')).join(multiple ? '+' : '/')}`,
  );
}

test.each([
  [' What is it called?', ['|What is it called?|']],
  [' Region\r\nWhere?\r\n1. A - near - by\r\n2) B\r\n3. a', ['Region|Where?|A=near - by/B']],
  ['\nWhich? (multiselect)\n1. A\n2. B', ['|Which?|A+B']],
  [' Select all that apply\n1. A\n2. B', ['|Select all that apply|A+B']],
  [' Steps\n1. Only one', ['Steps|1. Only one|']],
  [' Delete it (y/n)', ['|Delete it (y/n)|Yes/No']],
  [' Shall I go on?', ['|Shall I go on?|Yes/No']],
  [' האם להמשיך?', ['|האם להמשיך?|Yes/No']],
  [' Should I use red or blue?', ['|Should I use red or blue?|']],
  [` ${'x'.repeat(81)}\nWhy?`, [`|${'x'.repeat(81)}\nWhy?|`]],
  [` First?\n${MARKER} Second?`, ['|First?|']],
  [
    '\n```json\n{"questions":[{"header":"H","question":"Q","options":["A",{"label":"B"}]},{"question":"R"}]}\n```',
    ['H|Q|A/B', '|R|'],
  ],
  [' {"questions": [', ['|{"questions": [|']],
  ['', []],
])('%j', (body, expected) => expect(outline(body)).toEqual(expected));

test.each([`\`\`\`\n${MARKER} In code\n\`\`\``, `Write ${MARKER} to ask`, `> ${MARKER} Quoted`, 'OpenClaw needs'])(
  '%j asks nothing',
  (text) => expect(splitAtMarker(text, true)).toEqual({ before: text, questions: [], secret: false }),
);

test.each([
  ['Enter your password', true],
  ['What is the value of STRIPE_KEY?', true],
  ['מה הסיסמה?', true],
  ['{"questions":[{"question":"Name?"},{"question":"API key?"}]}', true],
  ['Which token?\n1. The old one\n2. The new one', false],
  ['Shall I rotate the password?', false],
  ['Which keyboard?', false],
])('%j asks for a secret: %s', (body, secret) => expect(splitAtMarker(`${MARKER} ${body}`, true).secret).toBe(secret));

const pieces = fc.constantFrom(
  ...[
    MARKER,
    `\n${MARKER}`,
    '\nCodex needs input:',
    'Open',
    '\n',
    '\n',
    '\r\n',
    ' ',
    '```',
    '\n```\n',
    '~~~',
    '1. ',
    '\n2) ',
  ],
  ...[' - ', '(y/n)', '(multiselect)', '{"questions":', '[{"question":"Q"}]', '}', 'null', '\nNO_REPLY\n', '👋'],
);
const texts = fc.array(fc.oneof({ arbitrary: pieces, weight: 4 }, fc.string({ unit: 'binary', maxLength: 4 })), {
  maxLength: 14,
  size: 'max',
});

test('however a text is split, what has been shown stays, and no question comes early', async () => {
  await fc.assert(
    fc.property(texts, (parts) => {
      const text = parts.join('');
      const whole = splitAtMarker(shownText(text, true), true).before;
      for (let length = 0; length <= text.length; length += 1) {
        const early = splitAtMarker(shownText(text.slice(0, length), false), false);
        expect(whole.slice(0, early.before.length), text.slice(0, length)).toBe(early.before);
        expect(early.questions).toEqual([]);
      }
    }),
    { seed: 7, numRuns: 500 },
  );
});

test('any words after a marker make a question that can be answered', async () => {
  await fc.assert(
    fc.property(texts, (parts) => {
      const { before, questions } = splitAtMarker(`Hello\n${MARKER} Why${parts.join('')}`, true);
      expect(before).toBe('Hello');
      expect(questions.map(({ free }) => free)).toEqual([true]);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test.each([' ', '\n', '`', '{', '[', '1. ', '\n1. a', 'shall i ', '_key_', `\n${MARKER}`])(
  'half a megabyte of %j is parsed to its end',
  (unit) => {
    const { questions } = splitAtMarker(`${MARKER} {Q\n${unit.repeat(500_000 / unit.length)}x`, true);
    expect(questions).toHaveLength(1);
  },
);
