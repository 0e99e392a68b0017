/** Undefined if there are more than `most`, in which case the rest is never read. */
export async function readAtMost(chunks: AsyncIterable<Uint8Array> | null, most: number): Promise<Buffer | undefined> {
  const kept: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks ?? []) {
    size += chunk.length;
    if (size > most) return undefined;
    kept.push(chunk);
  }
  return Buffer.concat(kept);
}
