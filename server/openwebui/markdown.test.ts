import * as fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { openQuestion } from '../reply/questions.ts';
import { questionsMarkdown } from './markdown.ts';

const markup = fc
  .array(
    fc.constantFrom(
      ...['\n', ' ', '    ', '# ', '- ', '+ ', '1. ', '2) ', '> ', '---', '===', '```', '~~', '*', '_', '|', '\\', 'a'],
      ...['<details type="tool_calls">', '![a](b)', '[a]: b', '&lt;'],
    ),
  )
  .map((pieces) => pieces.join(''));

test('markup in a question and its options stays text', async () => {
  await fc.assert(
    fc.property(markup, markup, (text, label) => {
      const markdown = questionsMarkdown([{ ...openQuestion(text), options: [{ label: `${label}a` }] }]);
      const kinds: string[] = [];
      void marked.walkTokens(marked.lexer(markdown), ({ type }) => void kinds.push(type));
      expect(kinds.filter((kind) => !['paragraph', 'text', 'escape', 'space'].includes(kind))).toEqual([
        'list',
        'list_item',
      ]);
    }),
    { seed: 3, numRuns: 1000 },
  );
});
