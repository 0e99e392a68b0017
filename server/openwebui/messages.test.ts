import { expect, test } from 'vitest';
import type { ZodType } from 'zod';
import { Messages } from './messages.ts';

test.each([
  ['a new message', { versions: 1, replies: 1, models: 1 }, false],
  ['a message that names no model', { versions: 1, replies: 1, models: 0 }, false],
  ['two models side by side', { versions: 1, replies: 2, models: 2 }, false],
  ['a reply to nothing', null, false],
  ['an edit', { versions: 2, replies: 1, models: 1 }, true],
  ['a regeneration', { versions: 1, replies: 2, models: 1 }, true],
])('whether %s (%j) replaces something: %s', async (_case, count, replaces) => {
  const host = { call: async (_operation: string, _input: object, schema: ZodType) => schema.parse(count) };
  expect(await new Messages(host as never).replaces({} as never)).toBe(replaces);
});
