import { defaultAnswer, expect, test } from '../support/index.ts';

test('our models start visible to admins only, and only owners get an answer', async ({ chat, owui, model }) => {
  const user = await owui.createUser();
  expect(await owui.ourModels()).toEqual(
    expect.arrayContaining(['openclaw.default', 'openclaw.scripted/vision', 'openclaw.scripted/reasoner']),
  );
  expect(await owui.as(user).ourModels()).toEqual([]);

  await owui.grantModel(user);
  const theirs = await chat.as(user);
  await theirs.open();
  await theirs.ask('Let me in, please');
  await expect(theirs.lastReply).toContainText('only owners may use OpenClaw');
  expect(await model.requests({ containing: 'Let me in' })).toEqual([]);

  await owui.setValves({ OWNER_USERS: ` ${user.email.toUpperCase()} ` });
  await theirs.ask('And now?');
  await expect(theirs.lastReplyBody).toHaveText(defaultAnswer);
  await chat.open();
  await chat.ask('And the admin?');
  await expect(chat.lastReply).toContainText('only owners may use OpenClaw');
});

test('our port and the host function refuse a missing or wrong secret', async ({ stack, owui }) => {
  const paths = ['/turns', '/replies/x', '/models', '/events', '/live'].map((path) => stack.server.url + path);
  const credentials: Record<string, string>[] = [
    {},
    { 'X-Claw-Secret': 'wrong' },
    { Authorization: `Bearer ${owui.account.token}` },
  ];
  for (const url of [...paths, `${stack.owui.url}/claw/host/hello`]) {
    for (const headers of credentials) {
      const response = await fetch(url, { method: url.endsWith('/live') ? 'GET' : 'POST', headers });
      expect(response.status, url).toBe(401);
    }
  }
  expect((await fetch(`${stack.server.url}/health`)).status).toBe(200);
});
