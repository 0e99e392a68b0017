import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asPlainMessage, withoutCommands } from './plain-text.ts';

/** What the Gateway 2026.9.6 does to a message, and then looks for. */
const asGatewayReads = (text: string) => text.normalize('NFC').replace(/[^\P{Cc}\t\n\r]/gu, '');
const DIRECTIVE = /(?<!\S)\/(model|status|t)(?=$|\s|:)/i;

const pieces = fc.constantFrom(
  ...'/ / model status t mo del : ! a ] \\n'.split(' '),
  ...' \n\t\u00a0\u0001\u000b\ufeff',
);
const texts = fc.array(pieces, { maxLength: 12 }).map((parts) => parts.join(''));

test('no directive survives, and the words read the same', async () => {
  const property = fc.property(texts, (text) => {
    const plain = asPlainMessage(text);
    expect(asGatewayReads(plain)).not.toMatch(DIRECTIVE);
    expect(asGatewayReads(withoutCommands(text))).not.toMatch(DIRECTIVE);
    expect(plain.trim()).not.toMatch(/^[/!]/);
    expect(plain.replaceAll('\u2060', '')).toBe(asGatewayReads(text));
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
});

test.each(['https://example.com/status', 'cat /etc/hosts', 'a / b // c /* d */', '<p></p> <br />', 'and/or 1/2'])(
  '%j stays as it is',
  (text) => expect(withoutCommands(text)).toBe(text),
);
