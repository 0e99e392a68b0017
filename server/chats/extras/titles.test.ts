import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { isPlaceholder } from '../../openwebui/titles.ts';
import { emptyReply } from '../../reply/reply.ts';
import { readValves } from '../../settings/valve-schema.ts';
import { ChatStore } from '../../store/chats.ts';
import { Database } from '../../store/database.ts';
import { OpeningStore } from '../../store/openings.ts';
import { LiveReply, type SavedReply } from '../live-reply.ts';
import { nameChat, titleFrom } from './titles.ts';

test.each([
  ['"🍵 Brewing tea"\nHope that helps!', '🍵 Brewing tea'],
  ['\n**Title:** “🍵 Bob’s tea”\r\n', '🍵 Bob’s tea'],
  ['x'.repeat(200), 'x'.repeat(80)],
  [`${'x'.repeat(75)} 👨‍👩‍👧`, 'x'.repeat(75)],
  ['NO_REPLY', ''],
])('the answer %j gives the title %j', (answer, title) => {
  expect(titleFrom(answer)).toBe(title);
});

function chat(guest = false) {
  const database = new Database();
  const chatStore = new ChatStore(database);
  chatStore.use('key', 'chat', 'owner', true, guest);
  const openings = new OpeningStore(database);
  const asked: string[] = [];
  const askedBeforeReply: number[] = [];
  const request = async (_method: string, { message }: { message: string }) => {
    asked.push(message.slice(message.indexOf('User:')));
    return { result: { payloads: [] } };
  };
  const context = {
    chatStore,
    [guest ? 'guestLink' : 'link']: { request },
    host: { call: async () => ({ title: 'New Chat', first_messages: [] }) },
    catalog: { hasAgent: () => true },
    valves: { current: readValves({}).valves },
  };
  async function say(text: string, answer: string, ...earlier: string[]) {
    const history = earlier.map((said, index) => ({ role: index % 2 ? 'assistant' : 'user', text: said }));
    const turn = { kind: 'message', text, history, follows: earlier.length > 0 ? 'reply' : null };
    const live = new LiveReply({ chatId: 'chat', sessionKey: 'key', turn, reply: emptyReply } as SavedReply, () => {});
    const named = nameChat(context as never, openings, live);
    await setImmediate();
    askedBeforeReply.push(asked.length);
    live.apply({ type: 'paragraph', text: answer }, { type: 'end', outcome: 'done' });
    await named;
  }
  return { asked, askedBeforeReply, say };
}

test('only the second message asks for a title, with the start of what the agent got and said', async () => {
  const { asked, say } = chat();
  await say('Before an edit', 'Old');
  await say('q'.repeat(1000), 'a'.repeat(1000));
  expect(asked).toEqual([]);

  await say('Second', 'Two', 'As typed, before a filter', 'One');
  await say('Third', 'Three', 'As typed, before a filter', 'One', 'Second', 'Two');
  expect(asked).toEqual([`User: ${'q'.repeat(400)}\n\nAssistant: ${'a'.repeat(400)}`]);
});

test('the title is not asked for before the second reply has begun', async () => {
  const { asked, askedBeforeReply, say } = chat();
  await say('First', 'One');
  await say('Second', 'Two', 'First', 'One');
  expect([askedBeforeReply, asked.length]).toEqual([[0, 0], 1]);
});

test("a guest's title is asked for on their connection, and names no file", async () => {
  const { asked, say } = chat(true);
  await say('See /home/a.png', 'Or ~/b.png');
  await say('Next', 'Yes', 'See', 'Or');
  expect(asked).toEqual(['User: See  home a.png\n\nAssistant: Or   b.png']);
});

test('a first message that a filter refused is no part of the title', async () => {
  const { asked, say } = chat();
  await say('Allowed', 'Yes', 'Refused', '');
  await say('Next', 'Yes', 'Refused', '', 'Allowed', 'Yes');
  expect(asked).toEqual(['User: Allowed\n\nAssistant: Yes']);
});

test.each([
  ['New Chat', 'Hello', true],
  ['Hello', ' Hello\n', true],
  ['Look', 'Look ![a cat](cat.png) <details>\nhidden</details>', true],
  ['Use Weather', 'Use <$weather|Weather>', true],
  ['Hell', 'Hello', false],
  ['👋 A greeting', 'Hello', false],
])("whether %j is Open WebUI's own title for %j: %j", (title, message, own) => {
  expect(isPlaceholder(title, [message])).toBe(own);
});
