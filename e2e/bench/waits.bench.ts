import { randomBytes } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MEGABYTE } from '../../server/limits.ts';
import type { ServerMessage } from '../../server/routes/live-messages.ts';
import { exec, untilIdle } from '../support/agent-runs.ts';
import { ApiChat } from '../support/api-chat.ts';
import { expect } from '../support/index.ts';
import { pageSocket } from '../support/page-socket.ts';
import { outline } from '../support/saved.ts';
import { type Draft, prose, test, times, word } from './waits/fixtures.ts';
import { sessionKey } from './waits/stored-chats.ts';
import { says } from './waits/tab-events.ts';

test('branches and Compact', async ({ ledger, owui, model, gateway, draft, ask, stack }) => {
  using page = await pageSocket(stack.owui.url, owui.account.token);
  // The Gateway refuses a summary that lacks one of these.
  const headings = ['Decisions', 'Open TODOs', 'Constraints/Rules', 'Pending user asks', 'Exact identifiers'];
  const summary = headings
    .map((heading) => `## ${heading}\n${heading === 'Decisions' ? 'Hello.' : 'None.'}`)
    .join('\n\n');
  await model.script([[{ text: summary }]], { trigger: /./, only: 'tasks' });
  for (const turns of [2, 20]) {
    const chat = new ApiChat(owui);
    for (let turn = 0; turn < turns; turn += 1) await ask(chat, prose(2));

    for (const _ of times(3)) {
      const [above, text] = [chat.leaf, word()];
      let last: Draft | undefined;
      for (const way of ['A message', 'Edit', 'Regenerate']) {
        chat.leaf = above;
        last = await draft(chat, [[{ text }]], { again: way === 'Regenerate' ? last?.message : undefined });
        const { id, sendUntil, finished } = last;
        await ledger.time(`${way} to first text, ${turns} turns`, () => sendUntil(says(text)));
        await finished;
        expect(outline(await chat.reply(id))).toEqual([text]);
      }
    }

    // A session can be compacted only once before it has grown again.
    const action = { name: 'compact', chatId: chat.id } as const;
    await untilIdle(gateway, sessionKey(owui.account.id, chat.id));
    const answer = await ledger.time(`Compact, ${turns} turns`, () => page.ask({ type: 'act', action }));
    expect(answer).toEqual({ id: expect.any(Number), type: 'done' });
  }
});

test('Stop and titles', async ({ ledger, owui, model, draft, ask, tab }) => {
  await owui.setValves({ AUTO_TITLE: true });
  for (const _ of times(3)) {
    for (const kilobytes of [2, 20]) {
      const [chat, title, last] = [new ApiChat(owui), word(), word()];
      await model.script([[{ text: title }]], { trigger: 'Write a title for the conversation', only: 'tasks' });
      await ask(chat, prose(kilobytes), { text: prose(kilobytes) });

      const second = await draft(chat, [[{ text: `${prose(kilobytes)} ${last}.` }, { gate: 'never' }]]);
      const [titled, streamed] = [tab.until(says(title)), tab.until(says(last))];
      await ledger.time(`Second message to its title, ${kilobytes} KB each`, () =>
        Promise.all([titled, second.sendUntil(() => true)]),
      );
      await streamed;

      const headers = { authorization: `Bearer ${owui.account.token}`, 'x-claw-intent': 'stop' };
      await ledger.time(`Stop to the finished reply, ${kilobytes} KB`, async () => {
        await fetch(`${owui.url}/api/tasks/chat/${chat.id}/stop`, { method: 'POST', headers });
        await second.finished;
      });
      expect(outline(await chat.reply(second.id)).join()).toContain(last);
    }
  }
});

test('approvals', async ({ ledger, owui, draft, ask, tab, stack }) => {
  using page = await pageSocket(stack.owui.url, owui.account.token);
  const chat = new ApiChat(owui);
  await ask(chat, prose(1));
  await page.act([{ name: 'set-permissions', chatId: chat.id, mode: 'guarded' }]);
  page.socket.send(JSON.stringify({ type: 'watch', id: 0, topic: { name: 'page' } }));
  const nextPrompt = (): Promise<string> =>
    new Promise((resolve) => {
      page.socket.on('message', (data) => {
        const message: ServerMessage = JSON.parse(String(data));
        const prompts = message.type === 'view' && 'prompts' in message.view ? message.view.prompts : [];
        for (const { id, chatId } of prompts) if (chatId === chat.id) resolve(id);
      });
    });

  for (const _ of times(3)) {
    for (const lines of [20, 200]) {
      const [output, command] = [word(), 'echo line\n'.repeat(lines - 1)];
      // The command does not spell its output, so only its result can say it.
      const calls = [[exec(`${command}echo ${output.slice(0, 6)}"${output.slice(6)}"`)], [{ text: 'It ran.' }]];
      const { sendUntil, finished } = await draft(chat, calls);
      const [id] = await ledger.time(`A message to its approval card, ${lines} lines`, () =>
        Promise.all([nextPrompt(), sendUntil(() => true)]),
      );
      await ledger.time(`Allow to the command's output, ${lines} lines`, () =>
        Promise.all([tab.until(says(output)), page.act([{ name: 'respond', id, response: 'allow-once' }])]),
      );
      await finished;
    }
  }
});

test('files', async ({ ledger, owui, draft, ask, stack }) => {
  const chat = new ApiChat(owui);
  await ask(chat, prose(1));
  for (const megabytes of [15, 150]) {
    const fits = megabytes === 15;
    const size = `${megabytes} MB${fits ? '' : ' (refused)'}`;
    const bytes = Buffer.concat([Buffer.from('%PDF-1.1\n'), randomBytes(megabytes * MEGABYTE)]);
    const form = new FormData();
    form.set('file', new Blob([bytes], { type: 'application/pdf' }), 'scan.pdf');
    const { id } = await owui.request<{ id: string }>('POST', '/api/v1/files/?process=false', form);
    const path = join(stack.gateway.workspace, `${word()}.pdf`);
    writeFileSync(path, bytes);

    for (const _ of times(3)) {
      const text = word();
      const toAgent = await draft(chat, [[{ text }]], { files: [{ type: 'file', id, name: 'scan.pdf' }] });
      await ledger.time(`A file to the agent, to first text, ${size}`, () => toAgent.sendUntil(says(text)));
      await toAgent.finished;
      expect(outline(await chat.reply(toAgent.id))).toEqual(fits ? [text] : [expect.stringContaining('limit'), text]);

      const fromAgent = await draft(chat, [[{ text: `Here it is.\nMEDIA:${path}` }]]);
      await ledger.time(`A message to the agent's file, ${size}`, () =>
        fromAgent.sendUntil(says(fits ? '/api/v1/files/' : 'could not be attached')),
      );
      await fromAgent.finished;
    }
    rmSync(path);
    await owui.request('DELETE', `/api/v1/files/${id}`);
  }
});
