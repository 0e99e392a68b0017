import { type Scene, say } from '../scene.ts';

const questions = [
  {
    id: 'drink',
    header: 'Drink',
    question: 'Which drink should the offer be for?',
    options: [
      { label: 'Espresso', description: 'Quick to make' },
      { label: 'Flat white', description: 'Popular in the morning' },
    ],
  },
  {
    id: 'days',
    header: 'Days',
    question: 'On which days?',
    options: [{ label: 'Monday' }, { label: 'Wednesday' }, { label: 'Friday' }],
    multiSelect: true,
  },
];

export const askFirst: Scene = {
  title: ['Plan a special offer', 'and ask me what you need'],
  prompt: 'Plan a special offer for next week. Ask me what you need to know.',
  calls: [
    [say('Two things are yours to decide.'), { tools: [{ name: 'ask_user', args: { questions } }] }],
    [
      say(`That is all I need, and this is still the same run.

*This demo's model is scripted, so it says this whatever you answer. The question really waited for you, in every tab.*`),
    ],
  ],
};
