import { randomBytes } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import sharp from 'sharp';
import { defaultAnswer, expect, test } from '../support/index.ts';
import { liveAndReloaded } from '../support/saved.ts';
import type { StackHandle } from '../support/stack.ts';
import { count, imagesIn, noise, png, sha256, unique, upload } from './samples.ts';

/** The hash of each file that the Gateway has been sent. */
function received(stack: StackHandle): string[] {
  const folder = join(stack.gateway.stateDir, 'media/inbound');
  return readdirSync(folder).map((name) => sha256(readFileSync(join(folder, name))));
}

const pdf = (words: string) =>
  Buffer.from(`%PDF-1.1
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 50]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length ${words.length + 27}>>stream
BT /F 12 Tf 9 9 Td (${words}) Tj ET
endstream endobj
trailer<</Root 1 0 R>>`);

test('any file reaches the agent as its original bytes, once, even with no text', async ({ chat, model, stack }) => {
  const word = unique('cell');
  const samples = [
    { name: 'invoice.pdf', mimeType: 'application/pdf', buffer: pdf(unique('total')) },
    { name: '売上 تقرير.csv', mimeType: 'text/csv', buffer: Buffer.from(`name,cups\r\n${word},3\r\n`) },
    { name: 'backup.gz', mimeType: 'application/gzip', buffer: gzipSync(randomBytes(2000)) },
    { name: 'dot.png', mimeType: 'image/png', buffer: await png() },
  ];
  await chat.open();
  await upload(chat, samples);
  await chat.ask('');
  await expect(chat.lastReplyBody).toHaveText(defaultAnswer);
  const [first] = await model.requests({ containing: word });
  expect(first?.text).toContain('売上_تقرير');
  expect(imagesIn(first).map(sha256)).toContain(sha256(samples[3]?.buffer ?? Buffer.of()));

  await chat.ask('And again?');
  await liveAndReloaded(chat, () => expect(chat.lastReplyBody).toHaveText(defaultAnswer));
  const hashes = received(stack).join();
  expect(samples.map(({ buffer }) => count(hashes, sha256(buffer)))).toEqual([1, 1, 1, 1]);
});

test('a file over the limit gets a note and a large photo is scaled down, on an open socket', async ({
  chat,
  model,
  stack,
}) => {
  const script = await model.script([[{ text: 'A photo.' }]]);
  const photo = await noise(2400, 1600)
    .withMetadata({ orientation: 6 })
    .jpeg({ quality: 100, chromaSubsampling: '4:4:4' })
    .toBuffer();
  expect(photo.length).toBeGreaterThan(6 * 2 ** 20);
  const logged = (await stack.output('server')).length;
  await chat.open();
  // By path, because Playwright is slow to pass this much through the page.
  const folder = mkdtempSync(join(stack.dir, 'large-'));
  const [filmPath, photoPath] = [join(folder, 'film.mkv'), join(folder, 'photo.jpeg')];
  writeFileSync(filmPath, Buffer.alloc(27 * 2 ** 20, 1));
  writeFileSync(photoPath, photo);
  await upload(chat, [filmPath, photoPath]);
  await chat.ask(script.prompt());
  await liveAndReloaded(chat, async () => {
    await expect(chat.lastReplyBody).toContainText("did not get film.mkv: it is over the Gateway's limit of 18.6 MB.");
    await expect(chat.lastReplyBody).toContainText('photo.jpeg was scaled down');
    await expect(chat.lastReplyBody).toContainText('A photo.');
  });
  const [request] = await script.requests();
  expect(request?.text).toContain('["film.mkv"], which could not be passed on');
  const { width, height } = await sharp(imagesIn(request)[0]).metadata();
  expect(height / width).toBeCloseTo(1.5, 1);
  expect((await stack.output('server')).slice(logged)).not.toMatch(/Gateway/);
});

test('an image for a model that cannot see gets a note', async ({ chat }) => {
  await chat.open({ model: 'openclaw.scripted/small' });
  await upload(chat, [{ name: 'cat.png', mimeType: 'image/png', buffer: await png() }]);
  await chat.ask('What is this?');
  await liveAndReloaded(chat, () =>
    expect(chat.lastReplyBody).toContainText('This model cannot see images. The agent got cat.png only as a file.'),
  );
});

test('a note, a web page and a knowledge base arrive as text, once', async ({ chat, owui, model }) => {
  const [inNote, inPage, inKnowledge] = [unique('note'), unique('page'), unique('fact')];
  const [noteTitle, baseName] = [unique('Plans'), unique('Facts')];
  await owui.request('POST', '/api/v1/notes/create', { title: noteTitle, data: { content: { md: inNote } } });
  const base = await owui.request<{ id: string }>('POST', '/api/v1/knowledge/create', {
    name: baseName,
    description: '',
  });
  const file = await owui.upload(new File([inKnowledge], 'fact.txt', { type: 'text/plain' }), { process: true });
  await owui.request('POST', `/api/v1/knowledge/${base.id}/file/add`, { file_id: file.id });
  // The stack has no internet, so this stands in for Open WebUI's page loader.
  const content = `${inPage} and /think high too`;
  await chat.page.route('**/api/v1/retrieval/process/url*', (route) =>
    route.fulfill({ json: { type: 'web', content } }),
  );

  await chat.openNew({ model: 'openclaw.default', 'load-url': 'https://example.org/page' });
  await chat.page.getByRole('button', { name: 'Confirm' }).click();
  const click = (text: string) => chat.page.getByRole('menu').getByText(text, { exact: true }).click();
  await chat.page.locator('#input-menu-button').click();
  for (const text of ['Attach Notes', noteTitle]) await click(text);
  await expect(chat.page.getByRole('menu')).toBeHidden();
  // The menu opens where it was left.
  await chat.page.locator('#input-menu-button').click();
  for (const text of ['Notes', 'Attach Knowledge', baseName]) await click(text);
  const script = await model.script([[{ text: 'Read.' }]]);
  await chat.ask(script.prompt('Read these'));
  await chat.ask(script.prompt('Again'));
  await liveAndReloaded(chat, () =>
    expect(chat.replies.locator('#response-content-container')).toHaveText(['Read.', 'Read.']),
  );
  const requests = await script.requests();
  const counts = requests.map(({ text }) => [inNote, content, inKnowledge].map((word) => count(text, word)));
  expect(counts).toEqual([
    [1, 1, 1],
    [1, 1, 1],
  ]);
});

test("another user's file, note or knowledge base is refused, as is an image that is only an address", async ({
  chat,
  owui,
  model,
}) => {
  const secret = unique('secret');
  const file = await owui.upload(new File([secret], 'private.txt', { type: 'text/plain' }), { process: true });
  const note = await owui.request<{ id: string }>('POST', '/api/v1/notes/create', {
    title: 'Private',
    data: { content: { md: secret } },
  });
  const base = await owui.request<{ id: string }>('POST', '/api/v1/knowledge/create', {
    name: 'Private',
    description: '',
  });
  await owui.request('POST', `/api/v1/knowledge/${base.id}/file/add`, { file_id: file.id });
  const sender = await owui.createUser();
  await owui.grantModel(sender);
  await owui.setValves({ OWNER_USERS: sender.email });

  const tab = await chat.as(sender);
  const files = Object.entries({ file, note, collection: base }).map(([type, { id }]) => ({ type, id, name: type }));
  await tab.page.route('**/api/chat/completions', (route) => {
    const body = route.request().postDataJSON();
    body.user_message.files = [...files, { type: 'image', url: 'no-such-file', name: 'lost.png' }];
    return route.continue({ postData: { ...body, files } });
  });
  const script = await model.script([[{ text: 'Nothing came.' }]]);
  await tab.open();
  await tab.ask(script.prompt());
  await liveAndReloaded(tab, async () => {
    for (const { name } of files)
      await expect(tab.lastReplyBody).toContainText(
        `did not get ${name}: it is empty or deleted, or you may not read it.`,
      );
    await expect(tab.lastReplyBody).toContainText('did not get lost.png: it could not be relayed');
  });
  expect((await script.requests()).map(({ text }) => text.includes(secret))).toEqual([false]);
});
