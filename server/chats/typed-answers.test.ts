import { expect, test } from 'vitest';
import { escapeMarkdown } from '../openwebui/markdown.ts';
import { ChatStore } from '../store/chats.ts';
import { Database } from '../store/database.ts';
import { TurnStore } from '../store/turns.ts';
import { findMeeting } from './meeting.ts';
import { recap } from './recap.ts';
import { WITHHELD, withoutWithheld } from './typed-answers.ts';

test('a withheld message is blank in the history of every later turn', () => {
  const texts = ['Store my key', 'Which?', 'hunter2', `*${escapeMarkdown(WITHHELD)}*`, 'Go on', 'Done.'];
  const history = texts.map((text, index) => ({ role: index % 2 ? ('assistant' as const) : ('user' as const), text }));
  expect(withoutWithheld(history).map(({ text }) => text)).toEqual(texts.with(2, ''));
});

test.each([
  ['seen answer', []],
  ['seen answer answer', []],
  ['seen answer missed', ['missed']],
  ['seen missed answer', ['missed', 'answer']],
  ['seen answer missed answer', ['missed', 'answer']],
])('after the exchanges "%s", the agent is told of %j', async (exchanges, told) => {
  const database = new Database();
  const [chatStore, turns] = [new ChatStore(database), new TurnStore(database)];
  const place = { chatId: 'chat', sessionKey: 'key' };
  chatStore.use('key', 'chat', 'owner', true);
  const kinds = exchanges.split(' ');
  for (const [at, kind] of kinds.entries()) {
    const turn = { ...place, id: `r${at}`, messageId: `r${at}`, userMessageId: `u${at}`, model: 'model' };
    turns.add({ ...turn, aboveId: at > 0 ? `r${at - 1}` : null });
    if (kind === 'seen') turns.enter('key', turn.id, 'entry');
    if (kind === 'answer') turns.setAside(turn);
  }
  const history = kinds.flatMap((text) => [
    { role: 'user', text } as const,
    { role: 'assistant', text: 'Yes' } as const,
  ]);

  const { unseen } = await findMeeting({ turns } as never, place as never, `r${kinds.length - 1}`);
  expect(recap(history, { unseen, outOfStep: false }).match(/(?<=^User: ).*/gm) ?? []).toEqual(told);
});
