import type { GatewayFacts } from '../../gateway/link.ts';
import type { Attachment } from '../../gateway/sessions.ts';
import { MEGABYTE } from '../../limits.ts';
import { shrink } from './shrink.ts';

export type Limits = Pick<GatewayFacts, 'maxFrameBytes' | 'maxAttachmentBytes' | 'maxImageBytes'>;

/** Something attached that the agent does not get. */
export type Refused = { fileName: string; problem: string };

/** For the request's other fields, and the words that tell the agent what is missing. */
const SPARE_BYTES = 64 * 1024;

export const isImage = (item: Attachment | Refused): boolean => 'bytes' in item && item.mimeType.startsWith('image/');

export const overLimit = (bytes: number): string =>
  `it is over the Gateway's limit of ${Number((bytes / MEGABYTE).toFixed(1))} MB`;

const framed = ({ fileName, mimeType, bytes }: Attachment): number =>
  Math.ceil(bytes.length / 3) * 4 + Buffer.byteLength(JSON.stringify([fileName, mimeType])) + 64;

/** Scales down or leaves out whatever would have the Gateway refuse the whole message. The order stays. */
export async function fit(
  items: (Attachment | Refused)[],
  { maxFrameBytes, maxAttachmentBytes, maxImageBytes }: Limits,
  textBytes: number,
): Promise<(Attachment | Refused)[]> {
  let room = maxFrameBytes - textBytes - SPARE_BYTES;
  const fitted = [...items];
  // The smallest go first, so that one large file does not push out many.
  const waiting = items.filter((item) => 'bytes' in item).sort((a, b) => a.bytes.length - b.bytes.length);

  async function fitOne(item: Attachment): Promise<Attachment | Refused> {
    const refused = (problem: string): Refused => ({ fileName: item.fileName, problem });
    if (item.bytes.length === 0) return refused('it is empty');
    const share = (room * 0.75) / (waiting.filter(isImage).length + 1);
    const most = Math.min(maxAttachmentBytes, isImage(item) ? maxImageBytes : Number.POSITIVE_INFINITY);
    const oversized = isImage(item) && item.bytes.length > Math.min(most, share);
    const sent = (oversized && (await shrink(item, Math.min(most, share)))) || item;
    if (sent.bytes.length > most) return refused(overLimit(most));
    if (framed(sent) > room) return refused('there is no room for it in this message. Send it on its own');
    room -= framed(sent);
    return sent;
  }

  for (let item = waiting.shift(); item; item = waiting.shift()) fitted[items.indexOf(item)] = await fitOne(item);
  return fitted;
}
