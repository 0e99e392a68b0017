import { expect, test } from 'vitest';
import { revisedReplyOf, turnRequestSchema } from './turn-request.ts';

/** A regeneration with a suggestion, as the Pipe posts it on Open WebUI 0.12.0. */
const suggestion = {
  ...{ task_id: 'task', model: 'openclaw.default', stream: true, user: { id: 'user', role: 'admin' }, valves: {} },
  message_id: 'new',
  names_regenerations: false,
  ends_as_typed: [true, false],
  user_message: { id: 'question', childrenIds: ['first', 'second', 'new'] },
  history: [{ role: 'user', text: 'Why?' }],
  newest: { role: 'user', content: 'Shorter' },
};

test.each([
  ['a suggestion on 0.12.0', {}, 'second'],
  ['a suggestion on a version that names the reply', { names_regenerations: true, regeneration_message_id: 'a' }, 'a'],
  ['a request for which such a version names none', { names_regenerations: true }, undefined],
  ['a plain regeneration', { ends_as_typed: [false, true] }, undefined],
  ['a question that was asked twice in a row', { ends_as_typed: [true, true] }, undefined],
  ['a rewritten question after a reply that quotes it', { history: [{ role: 'assistant', text: 'Why?' }] }, undefined],
  ['a question with no earlier reply', { user_message: { childrenIds: ['new'] } }, undefined],
])('%s', (_case, change, revised) => {
  expect(revisedReplyOf(turnRequestSchema.parse({ ...suggestion, ...change }))).toBe(revised);
});
