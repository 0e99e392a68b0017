import { z } from 'zod';
import type { MediaPart } from '../reply/reply.ts';
import type { Host } from './host.ts';
import type { MessageAddress } from './messages.ts';
import { isSavedChat } from './names.ts';
import type { Attached } from './turn-request.ts';

const documentsSchema = z.array(z.object({ name: z.string().catch(''), text: z.string().catch('') })).catch([]);
const storedSchema = z
  .union([z.object({ id: z.string(), mimeType: z.string() }), z.object({ refusal: z.string() })])
  .catch({ refusal: 'its log says why' });

/** Undefined if the file is gone, or not for this user. */
export async function openFile(host: Host, userId: string, fileId: string): Promise<Response | undefined> {
  const response = await host.fetch('read_file', { user_id: userId, file_id: fileId });
  return response.headers.has('content-disposition') ? response : undefined;
}

/** Empty if there is none that this user may read. A knowledge base gives each of its documents under its name. */
export async function readText(
  host: Host,
  userId: string,
  { type, id, url }: Attached,
  query: string,
): Promise<string> {
  const input = { user_id: userId, item: { type, id, url }, query };
  const documents = (await host.call('read_documents', input, documentsSchema)).filter(({ text }) => text.trim());
  return documents.map(({ name, text }) => `# ${name}\n\n${text}`).join('\n\n');
}

/** Without a `mimeType`, Open WebUI goes by the name. */
export async function putFile(
  host: Host,
  { ownerId, chatId, messageId }: MessageAddress,
  { name, mimeType, bytes }: { name: string; mimeType: string | undefined; bytes: Buffer },
): Promise<Pick<MediaPart, 'file' | 'problem'>> {
  const input = {
    owner_id: ownerId,
    chat_id: isSavedChat(chatId) ? chatId : null,
    message_id: messageId,
    name,
    mime_type: mimeType ?? null,
    data: bytes.toString('base64'),
  };
  const stored = await host.call('put_file', input, storedSchema);
  return 'refusal' in stored
    ? { problem: `Open WebUI refused it (${stored.refusal})` }
    : { file: { ...stored, size: bytes.length } };
}
