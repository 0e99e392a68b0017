import { randomBytes } from 'node:crypto';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { fit } from './fit.ts';

const limits = { maxFrameBytes: 400_000, maxAttachmentBytes: 200_000, maxImageBytes: 100_000 };
const file = (fileName: string, size: number) => ({ fileName, mimeType: 'text/plain', bytes: Buffer.alloc(size) });

test('whatever is attached, what is sent fits one frame, unchanged and in order', async () => {
  const sizes = fc.array(fc.integer({ min: 0, max: 300_000 }), { maxLength: 8 });
  const property = fc.asyncProperty(sizes, fc.integer({ min: 0, max: 300_000 }), async (list, textBytes) => {
    const items = list.map((size, index) => file(`файл ${index}`, size));
    const fitted = await fit(items, limits, textBytes);
    expect(fitted.map(({ fileName }) => fileName)).toEqual(items.map(({ fileName }) => fileName));
    const sent = fitted.filter((item) => 'bytes' in item);
    const wire = JSON.stringify(sent.map((item) => ({ ...item, bytes: item.bytes.toString('base64') })));
    expect(Buffer.byteLength(wire) + textBytes).toBeLessThan(limits.maxFrameBytes);
    expect(sent.every((item) => items.includes(item as never) && item.bytes.length > 0)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

test('each file that is left out says why, and small ones stay', async () => {
  const items = [file('large', 190_000), file('huge', 200_001), file('empty', 0), file('a', 90_000), file('b', 90_000)];
  expect((await fit(items, limits, 0)).map((item) => ('problem' in item ? item.problem : 'sent'))).toEqual([
    'there is no room for it in this message. Send it on its own',
    "it is over the Gateway's limit of 0.2 MB",
    'it is empty',
    'sent',
    'sent',
  ]);
});

test('photos that fit one by one are scaled down to fit together, and a damaged one is left out', async () => {
  const raw = { width: 300, height: 300, channels: 3 } as const;
  const bytes = await sharp(randomBytes(270_000), { raw }).png().toBuffer();
  const photos = ['a', 'b', 'c'].map((name) => ({ fileName: `${name}.png`, mimeType: 'image/png', bytes }));
  const damaged = { ...file('d.png', 400_000), mimeType: 'image/png' };
  const roomy = { maxFrameBytes: 600_000, maxAttachmentBytes: 300_000, maxImageBytes: 300_000 };
  const fitted = await fit([...photos, damaged], roomy, 0);
  expect(fitted.map((item) => ('bytes' in item ? item.fileName : 'left out'))).toEqual([
    'a.jpg',
    'b.jpg',
    'c.jpg',
    'left out',
  ]);
});
