import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { findInFolder } from './media-dir.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'claw-media-')));
const folder = join(root, 'media');
for (const name of ['media/inner', 'media-2']) mkdirSync(join(root, name), { recursive: true });
for (const name of ['media/a..b.txt', 'media/inner/deep.txt', 'media-2/near.txt', 'outside.txt'])
  writeFileSync(join(root, name), 'x');
symlinkSync(join(root, 'outside.txt'), join(folder, 'out.txt'));
symlinkSync(join(root, 'media-2/near.txt'), join(folder, 'near.txt'));
symlinkSync(join(folder, 'inner/deep.txt'), join(folder, 'in.txt'));
symlinkSync(folder, join(root, 'alias'));
afterAll(() => rmSync(root, { recursive: true }));

test('a bare name is found, also through links that stay inside', async () => {
  expect(await findInFolder(join(root, 'alias'), 'a..b.txt')).toBe(join(folder, 'a..b.txt'));
  expect(await findInFolder(`${folder}/`, 'in.txt')).toBe(join(folder, 'inner/deep.txt'));
});

test.each(['../outside.txt', '..', '.', 'inner', 'inner/deep.txt', 'out.txt', 'near.txt', 'none.txt', 'a\0.txt'])(
  '%j is not',
  async (name) => expect(await findInFolder(folder, name)).toBeUndefined(),
);

test('with no folder set, nothing is looked up', async () => {
  expect(await findInFolder('', 'package.json')).toBeUndefined();
});
