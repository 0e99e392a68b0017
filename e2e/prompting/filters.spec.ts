import { createAdaptorServer } from '@hono/node-server';
import { Hono } from 'hono';
import { trimmedReply } from '../extras/support.ts';
import { count, unique } from '../files/samples.ts';
import { listen, loopback } from '../stack/ports.ts';
import { exec } from '../support/agent-runs.ts';
import type { ChatPage } from '../support/chat-page.ts';
import { addFunction } from '../support/functions.ts';
import { expect } from '../support/index.ts';
import type { ModelHandle } from '../support/model.ts';
import type { OwuiHandle } from '../support/owui.ts';
import { liveAndReloaded } from '../support/saved.ts';
import { test } from './fixtures.ts';

const FILTER = `
class Filter:
    def inlet(self, body):
        message = body["messages"][-1]
        if "forbidden" in message["content"]:
            raise Exception("That topic is closed")
        message["content"] = message["content"].replace("4111-1111", "[card]")
        return body

    def outlet(self, body):
        message = body["messages"][-1]
        message["content"] = message["content"].replace("swordfish", "[hidden]")
        return body
`;

/** The same filter, behind the protocol of Open WebUI's Pipelines server. */
function pipelinesServer() {
  const pipeline = { type: 'filter', pipelines: ['*'], priority: 0 };
  const app = new Hono()
    .get('/models', (c) => c.json({ data: [{ id: 'redact', name: 'Redact', pipeline }], pipelines: true }))
    .post('/redact/filter/:stage', async (c) => {
      const { body } = await c.req.json();
      const message = body.messages.at(-1);
      if (message.content.includes('forbidden')) return c.json({ detail: 'That topic is closed' }, 400);
      const [from, to] = c.req.param('stage') === 'inlet' ? ['4111-1111', '[card]'] : ['swordfish', '[hidden]'];
      message.content = message.content.replace(from, to);
      return c.json(body);
    });
  return createAdaptorServer({ fetch: app.fetch });
}

async function expectFiltered(chat: ChatPage, owui: OwuiHandle, model: ModelHandle, refusal: string): Promise<void> {
  const script = await model.script([[{ text: 'Looking.' }, exec('true')], [{ text: 'The word is swordfish.' }]]);
  await chat.ask(script.prompt('My card is 4111-1111'));
  const [request] = await script.requests();
  expect(request?.text).toContain('My card is [card]');
  expect(request?.text).not.toContain('4111-1111');
  // An outlet's text is saved after the reply is done.
  await trimmedReply(chat, owui);
  await liveAndReloaded(chat, () =>
    expect(chat.lastReplyBody).toHaveText(/Looking\..*exec.*The word is \[hidden\]\./s),
  );

  await chat.send('Something forbidden');
  await owui.untilTasksEnd(await chat.id());
  await liveAndReloaded(chat, () => expect(chat.lastReply).toContainText(refusal));
  expect(await model.requests({ containing: 'Something forbidden' })).toHaveLength(0);

  await chat.ask(script.prompt('Carry on'));
  const last = (await script.requests()).at(-1);
  expect(['Carry on', 'Something forbidden', '4111-1111'].map((words) => count(last?.text, words))).toEqual([1, 0, 0]);
}

test("a Filter's inlet is what the agent gets, its refusal means no run, and its outlet applies", async ({
  chat,
  owui,
  model,
}) => {
  const id = unique('filter');
  await using _filter = await addFunction(owui, id, FILTER);
  await owui.request('POST', `/api/v1/functions/id/${id}/toggle/global`);
  await chat.open();
  await expectFiltered(chat, owui, model, 'That topic is closed');
});

test('a Pipelines filter does the same', async ({ chat, owui, model, afterwards }) => {
  const server = pipelinesServer();
  const url = `http://${loopback}:${await listen(server)}`;
  const before = await owui.request('GET', '/openai/config');
  afterwards(async () => {
    await owui.request('POST', '/openai/config/update', before);
    await owui.request('GET', '/api/models?refresh=true');
    server.close();
  });
  await owui.request('POST', '/openai/config/update', {
    ENABLE_OPENAI_API: true,
    OPENAI_API_BASE_URLS: [url],
    OPENAI_API_KEYS: ['unused'],
    OPENAI_API_CONFIGS: {},
  });
  await chat.open();
  // Of a Pipelines filter's refusal, Open WebUI shows only the status.
  await expectFiltered(chat, owui, model, 'Bad Request');
});
