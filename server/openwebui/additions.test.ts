import { expect, test } from 'vitest';
import { withoutAdditions } from './additions.ts';
import { turnRequestSchema } from './turn-request.ts';

const FILES = '<attached_files>\n<file type="file" id="1" name="a.txt"/>\n</attached_files>\n\n';
const PASSAGES = '### Task\n<context>old</context>\n';
const blocks = (...texts: string[]) => texts.map((text) => ({ type: 'text', text }));

function cleaned({ content = '', ...fields }: Record<string, unknown>) {
  const request = { task_id: 't', model: 'openclaw.default', stream: true, user: { id: 'u', role: 'admin' } };
  return withoutAdditions(
    turnRequestSchema.parse({ ...request, history: [], valves: {}, newest: { role: 'user', content }, ...fields }),
  );
}

test.each([
  { content: `${PASSAGES}${FILES}/help`, retrieved: true, base_user_prompt: `${FILES}/help`, text: '/help' },
  { content: blocks(PASSAGES + FILES, `${PASSAGES}Hi`), retrieved: true, base_user_prompt: FILES, text: 'Hi' },
  // A filter that runs after the base prompt was noted has the last word.
  { content: 'Be brief. Hi', base_user_prompt: 'Hi', text: 'Be brief. Hi' },
  { content: `${PASSAGES}[card]`, retrieved: true, base_user_prompt: '4111', text: `${PASSAGES}[card]` },
  { content: 'What is <attached_files> for?', text: 'What is <attached_files> for?' },
])('the message $text', ({ text, ...fields }) => {
  expect(cleaned(fields).text).toBe(text);
});

test.each([
  { system: 'Rule.\n<available_skills>\n<skill/>\n</available_skills>' },
  { system: 'Rule.\nMCP server "files" instructions:\nAny text.' },
  { system: 'Rule.\n<memory_context>\nLikes tea\n</memory_context>\n<attached_knowledge>\n<knowledge/>' },
  { system: `Rule.\n${PASSAGES}`, retrieved: true, base_system_prompt: 'Rule.' },
])('of $system only the rule stays', (fields) => {
  expect(cleaned(fields).system).toBe('Rule.');
});
