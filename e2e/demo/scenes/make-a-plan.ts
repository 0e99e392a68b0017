import type { Step } from '../../stack/model/script.ts';
import { run, type Scene, say } from '../scene.ts';

const steps = ['Read the sales', 'Count the cups of each drink', 'Work out the milk'];
const count = `for drink in 'flat white' espresso tea; do
  awk -F, -v drink="$drink" '$2 == drink { cups += $3 } END { print drink ": " cups }' sales.csv; sleep 1.5
done`;

const think = (text: string): Step => ({ reasoning: text.split(/(?<=\s)/), everyMs: 70 });

function planAt(current: number): Step {
  const statusOf = (index: number): string => (index === current ? 'in_progress' : 'pending');
  const plan = steps.map((step, index) => ({ step, status: index < current ? 'completed' : statusOf(index) }));
  return { tools: [{ name: 'progress_card', args: { plan } }] };
}

export const makeAPlan: Scene = {
  title: ['Plan the milk order', 'with reasoning and a checklist'],
  prompt: 'Think it through and make a plan: how much milk do we need next weekend?',
  calls: [
    [
      think('The best guide to next weekend is the last one. I need the cups of each drink, and the milk in each cup.'),
      planAt(0),
    ],
    [{ tools: [{ name: 'read', args: { path: 'sales.csv' } }] }],
    [planAt(1)],
    [say('Counting the cups. Open the card to watch them come in.'), run(count)],
    [planAt(2)],
    [
      think('135 flat whites at 150 ml make 20.25 litres. 40 teas at 25 ml add one more. A tenth on top gives 23.4.'),
      planAt(3),
    ],
    [
      say(`Order **24 litres**: about 20 for 135 flat whites, one for 40 teas, and a tenth to spare.

*This demo's model is scripted, and so is its reasoning. The checklist and the commands went through the real agent.*`),
    ],
  ],
};
