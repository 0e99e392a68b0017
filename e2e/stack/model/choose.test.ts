import { expect, test } from 'vitest';
import { choose } from './choose.ts';
import { triggerOf } from './script.ts';

const scripts = [
  { id: 'scriptA', calls: [], only: 'turns' },
  { id: 'scriptB', calls: [], only: 'turns' },
  { id: 'announce', calls: [], trigger: triggerOf('task completed.') },
];
const tools = [{ function: { name: 'exec' } }];
const user = (content) => ({ role: 'user', content });
const context = (text) =>
  user([{ type: 'text', text: `<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>\n${text}\n<<<END_OPENCLAW_INTERNAL_CONTEXT>>>` }]);
const assistant = { role: 'assistant', content: null };

test.each([
  ['the first call', [user('Hi scriptA'), context('')], 'scriptA', 0],
  ['a call after a tool', [user('scriptA'), assistant, { role: 'tool', content: 'scriptB' }], 'scriptA', 1],
  ['the newest marker', [user('scriptA'), assistant, user('scriptB')], 'scriptB', 0],
  ['the last of joined messages', [user('scriptB\n\nscriptA')], 'scriptA', 0],
  ["not a sub-agent's quoted task", [user('scriptA'), assistant, context('task=scriptB')], 'scriptA', 1],
  [
    'a trigger over a quoted marker',
    [user('task completed. scriptB'), assistant, context('task completed.')],
    'announce',
    1,
  ],
])('chooses %s', (_, messages, id, call) => {
  expect(choose(scripts, { model: 'vision', tools, messages })).toMatchObject({ script: { id }, call });
});

test('a request for a title does not play the script that it quotes', () => {
  expect(choose(scripts, { model: 'vision', messages: [user('Title this: scriptA')] })).toBeUndefined();
});
