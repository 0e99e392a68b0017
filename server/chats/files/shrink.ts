import { parse } from 'node:path';
import type { Attachment } from '../../gateway/sessions.ts';

/** Longest sides to try, in pixels. */
const SIDES = [4096, 2048, 1024];

/** An upright JPEG of at most `mostBytes`. Undefined if it is no readable image, or cannot get that small. */
export async function shrink({ fileName, bytes }: Attachment, mostBytes: number): Promise<Attachment | undefined> {
  // A native library that most installs never need.
  const { default: sharp } = await import('sharp');
  for (const side of SIDES) {
    const smaller = await sharp(bytes, { autoOrient: true })
      .resize(side, side, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .jpeg({ quality: 85 })
      .toBuffer()
      .catch(() => undefined);
    if (!smaller) return undefined;
    if (smaller.length <= mostBytes)
      return { fileName: `${parse(fileName).name}.jpg`, mimeType: 'image/jpeg', bytes: smaller };
  }
  return undefined;
}
