import { expect, test } from 'vitest';
import { mediaPart } from '../../reply/media.ts';
import { guestMayHave } from './guest-files.ts';

const stored = (path: string) => ({ ...mediaPart(path), storedAt: '/stored' });
const allowed = (...files: ReturnType<typeof mediaPart>[]) =>
  files.map((file) => guestMayHave('/state/guest', file, files));

test.each(['a.png', './out/ä b..c.png', '/state/guest/a.png'])('%j is in the workspace', (path) =>
  expect(allowed(stored(path))).toEqual([true]),
);

test.each([
  '../a.png',
  'x/../../a.png',
  '/state/guest/../media/a.png',
  '/state/guest-2/a.png',
  '~/a.png',
  '@/state/a.png',
  'media://inbound/a.png',
  'file:///state/a.png',
  '%2e%2e/a.png',
  '..\\a.png',
])('%j is not, and its copy cannot pass under the name of one that is', (path) =>
  expect(allowed(stored('a.png'), mediaPart(path))).toEqual([false, false]),
);

test('a copy of which the path is unknown is withheld', () => {
  expect(allowed({ ...stored('a.png'), path: undefined }, stored('b.png'))).toEqual([false, true]);
});
