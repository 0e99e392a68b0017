import { createHash, randomBytes } from 'node:crypto';
import { expect } from '@playwright/test';
import sharp from 'sharp';
import type { ReceivedRequest } from '../stack/model/script.ts';
import type { ChatPage } from '../support/chat-page.ts';
import { poll } from '../support/poll.ts';

export type Sample = { name: string; mimeType: string; buffer: Buffer };

export const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');
export const unique = (word: string) => `${word}${randomBytes(4).toString('hex')}`;
export const count = (text: string | undefined, word: string) => (text ?? '').split(word).length - 1;

/** Noise, which no format can compress. */
export const noise = (width: number, height: number) =>
  sharp(randomBytes(width * height * 3), { raw: { width, height, channels: 3 } });

export const png = () => noise(16, 16).png().toBuffer();

/** Picks files in the composer, by their content or their paths, and waits until Open WebUI has them. */
export async function upload(chat: ChatPage, samples: Sample[] | string[]): Promise<void> {
  let processed = 0;
  chat.page.on('requestfinished', (request) => {
    if (request.url().includes('/process/status')) processed += 1;
  });
  await chat.page.locator('input[type="file"][multiple]').first().setInputFiles(samples);
  await poll(() => processed).toBe(samples.length);
  await expect(chat.composer.locator('.spinner_ajPY')).toHaveCount(0);
}

export function imagesIn(request: ReceivedRequest | undefined): Buffer[] {
  const blocks = request?.body.messages.flatMap(({ content }) => (Array.isArray(content) ? content : [])) ?? [];
  return blocks.flatMap(({ image_url }) => (image_url ? Buffer.from(image_url.url.split(',')[1] ?? '', 'base64') : []));
}
