import { expect, test } from 'vitest';
import { cardOf } from './card.ts';

const command = 'touch a\ntouch b';
const denial = (reason: string, where = 'gateway') => `Exec denied (${where} id=40b8c6ba-720b, ${reason}): ${command}`;
const cardFor = (text: string) =>
  cardOf({ kind: 'tool', id: '1', name: 'exec', args: { command }, result: { outcome: 'failed', text } });

test.each([
  [denial('user-denied'), 'Not run: it was denied.'],
  [denial('user-denied', 'node=laptop'), 'Not run: it was denied.'],
  [denial('approval-timeout'), 'Not run: nobody approved it in time.'],
])('%j reads as %j', (text, output) => {
  expect(cardFor(text)).toMatchObject({ name: 'exec ❌', output, failed: true });
});

test.each([denial('spawn-failed'), `${denial('user-denied')}\n\n(Command exited with code 1)`])(
  '%j is shown as it came',
  (text) => {
    expect(cardFor(text).output).toBe(`❌ tool call failed\n${text}`);
  },
);
