import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mediaPathsIn, shownText } from './shown-text.ts';

const block = (heading: string) => `${heading} (untrusted metadata):\n\`\`\`json\n{"id":"webchat"}\n\`\`\``;

test.each([
  ['NO_REPLY', ''],
  ['  ANNOUNCE_SKIP\n', ''],
  ['NO_REPLY\n\nThe job finished after all.', 'The job finished after all.'],
  ['NO_REPLYThe job finished.', 'The job finished.'],
  ['All quiet. NO_REPLY', 'All quiet.'],
  ['NO_REPLY is how an agent stays silent.', 'NO_REPLY is how an agent stays silent.'],
  ['```\nNO_REPLY\nMEDIA:a.png\n```', '```\nNO_REPLY\nMEDIA:a.png\n```'],
  [`One.\n\n${block('Sender')}\n\nTwo.`, 'One.\n\nTwo.'],
  [`${block('Conversation info')}\nHello.`, 'Hello.'],
  ['<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nsecret\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>\nHello.', 'Hello.'],
  ['[[reply_to_current]] Hello, [[wiki link]].', 'Hello, [[wiki link]].'],
  ['Here:\r\nMEDIA:/tmp/a.png\r\nDone.', 'Here:\r\nDone.'],
  ['the MEDIA: fix, and `MEDIA:a.png`', 'the MEDIA: fix, and `MEDIA:a.png`'],
])('%j is shown as %j', (text, shown) => {
  expect(shownText(text, true)).toBe(shown);
});

test('every directive counts once, glued or not', () => {
  expect(mediaPathsIn('MEDIA:a.pngMEDIA:a.png\nSee MEDIA: /tmp/b.csv now\nMEDIA:no-extension')).toEqual([
    'a.png',
    '/tmp/b.csv',
  ]);
});

const lines = fc.array(
  fc.constantFrom(
    ...[
      'NO_REPLY',
      'ANNOUNCE_SKIP',
      'NO_REPLYLate answer.',
      'Done. NO_REPLY',
      'No, thanks.',
      'NO more',
      'Send help',
      '',
    ],
    ...[
      block('Sender'),
      block('Conversation info'),
      'MEDIA:/tmp/chart.png',
      'See MEDIA:a.csv here',
      'ME too',
      'the MEDIA: fix',
    ],
    ...['```js\nNO_REPLY\n```', '`MEDIA:x.png` is code', '[[reply_to_current]] Hi', '[a link](b)', 'héllo 👋'],
    '<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\nhidden\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>',
  ),
  { maxLength: 6 },
);

test('whatever is shown of an unfinished text is still there at its end', async () => {
  await fc.assert(
    fc.property(lines, (parts) => {
      const text = parts.join('\n');
      const whole = shownText(text, true);
      for (let length = 0; length <= text.length; length += 1) {
        const early = shownText(text.slice(0, length), false);
        expect(whole.slice(0, early.length), text.slice(0, length)).toBe(early);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
