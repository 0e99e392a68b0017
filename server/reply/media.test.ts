import { expect, test } from 'vitest';
import { mediaPart, withAllMedia } from './media.ts';

test('a failure that the Gateway reports under a cleaned name belongs to the file that was named', () => {
  const named = ['other.png', 'what?<1>.png'].map(mediaPart);
  const failure = { kind: 'media', id: 'media:what1.png', name: 'what1.png', problem: 'file-not-found' } as const;
  expect(withAllMedia(named, [failure, failure]).map(({ path, problem }) => [path, problem])).toEqual([
    ['other.png', undefined],
    ['what?<1>.png', 'file-not-found'],
  ]);
});
