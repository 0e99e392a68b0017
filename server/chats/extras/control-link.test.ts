import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { emptyReply } from '../../reply/reply.ts';
import { readValves } from '../../settings/valve-schema.ts';
import { ChatStore } from '../../store/chats.ts';
import { Database } from '../../store/database.ts';
import { MarkStore } from '../../store/marks.ts';
import { LiveReply, type SavedReply } from '../live-reply.ts';
import { offerControlLinks } from './control-link.ts';

const url = 'https://view.example/control/s3cret';
const current = readValves({ CONTROL_LINK_PATTERN: String.raw`\S+/control/\S+` }).valves;

function server() {
  const database = new Database();
  const chatStore = new ChatStore(database);
  const marks = new MarkStore(database);
  const linksFor = (result: string, { id = 'reply', chatId = 'chat', sessionKey = 'key', progress = [''] } = {}) => {
    chatStore.use(sessionKey, chatId, 'owner', true);
    const live = new LiveReply({ id, chatId, sessionKey, reply: emptyReply } as SavedReply, () => {});
    offerControlLinks({ current }, marks, live);
    live.apply({ type: 'tool-start', id: 'call', name: 'exec', args: {} });
    for (const text of progress) live.apply({ type: 'tool-progress', id: 'call', text });
    live.apply({ type: 'tool-result', id: 'call', text: result, failed: false });
    return live.reply.parts.flatMap((part) => (part.kind === 'note' ? part.url : []));
  };
  return { database, chatStore, linksFor };
}

test('however the output arrives, the link is whole and comes once', async () => {
  const output = `Open ${url}\nwaiting at ${url}\n`;
  await fc.assert(
    fc.property(fc.array(fc.nat(output.length)), (ends) => {
      const progress = ends.toSorted((a, b) => a - b).map((end) => output.slice(0, end));
      expect(server().linksFor(output, { progress })).toEqual([url]);
    }),
    { seed: 1, numRuns: 100 },
  );
});

test.each([
  'javascript:/control/x',
  'file:///control/x',
  'https://view.example/control/x)[y](z',
  'https://view.example/control/x"',
  'https://view.example/control/x\u001b',
  `${'-'.repeat(7965)} ${url}`,
])('%#: only a whole, plain web address is linked', (output) => {
  expect(server().linksFor(output)).toEqual([]);
});

test('a link belongs to one reply of a chat, and is remembered without its address until the chat goes', () => {
  const { database, chatStore, linksFor } = server();
  expect(linksFor(url)).toEqual([url]);
  expect(linksFor(url), 'the same reply after a restart').toEqual([url]);
  expect(linksFor(url, { id: 'next' })).toEqual([]);
  expect(linksFor(url, { id: 'beside', sessionKey: 'key-m1' })).toEqual([]);
  expect(JSON.stringify(database.all('SELECT * FROM marks'))).not.toContain('s3cret');
  expect(linksFor(url, { id: 'elsewhere', chatId: 'other', sessionKey: 'other' })).toEqual([url]);

  chatStore.discard('key');
  expect(database.all('SELECT session_key FROM marks')).toEqual([{ session_key: 'other' }]);
});
