import { expect, test, vi } from 'vitest';
import { Sessions } from './sessions.ts';

test("a guest's message goes on their connection, as plain text, with no field that needs an admin", async () => {
  const [main, guests] = [vi.fn(async () => ({})), vi.fn(async (_method: string, _params: object) => ({}))];
  const link = { request: guests } as never;
  const sessions = new Sessions({ on: vi.fn(), request: main } as never, { link, have: (key) => key === 'theirs' });
  const send = { runId: 'run', message: '/new', briefing: 'Use /exec', literal: true, attachments: [] };
  await sessions.send({ ...send, sessionKey: 'theirs' });

  expect(main).not.toHaveBeenCalled();
  expect(guests.mock.calls[0]?.[1]).toEqual({
    ...{ sessionKey: 'theirs', idempotencyKey: 'run', queueMode: 'followup', attachments: [] },
    message: '\u2060Use /\u2060exec\n\n/\u2060new',
  });
});
