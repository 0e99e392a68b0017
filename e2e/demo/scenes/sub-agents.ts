import type { ToolCall } from '../../stack/model/script.ts';
import { run, type Scene, say } from '../scene.ts';

const salesTask = 'Work out how many cups of each drink we sold, from sales.csv.';
const menuTask = 'Draft a short autumn menu for the coffee cart that README.md describes.';
const cups = `awk -F, 'NR > 1 { c[$2] += $3 } END { for (d in c) print d ": " c[d] }' sales.csv | sort`;

const spawn = (label: string, task: string): ToolCall => ({ name: 'sessions_spawn', args: { label, task } });
const whenGiven = (task: string): RegExp => new RegExp(`\\[Subagent Task\\]\\s+${RegExp.escape(task)}`);
const whenTold = (result: string): RegExp => new RegExp(`A background task completed.*${result}`, 's');

export const subAgents: Scene = {
  title: ['Plan the autumn menu', 'with two sub-agents that you can watch'],
  prompt: 'Plan our autumn menu. Split the work between sub-agents.',
  calls: [
    [say('One sub-agent can check what sells.'), { tools: [spawn('Sales analyst', salesTask)] }],
    [say('Another can draft the menu meanwhile.'), { tools: [spawn('Menu writer', menuTask)] }],
    [
      say(`Both are at work. Open a card, or press the claw beside **+**, to watch or stop them.

*This demo's model is scripted. The sub-agents are real.*`),
    ],
  ],
  sequels: [
    {
      trigger: whenGiven(salesTask),
      calls: [
        [say('Adding up the cups for each drink.', 200), run(cups)],
        [say('Flat white leads with 135 cups, ahead of espresso with 77 and tea with 40.', 200)],
      ],
    },
    {
      trigger: whenGiven(menuTask),
      calls: [
        [say('First, what the cart is like.', 200), { tools: [{ name: 'read', args: { path: 'README.md' } }] }],
        [
          say('And what it sells today, so that the new drinks fit beside those.', 200),
          run('cut -d, -f2,4 sales.csv | tail -n +2 | sort -u'),
        ],
        [
          say(
            `A cart has little room, so each new drink builds on one that it already makes.

| Drink | Builds on | Price |
|---|---|--:|
| Maple flat white | Flat white | 4.00 |
| Orange espresso | Espresso | 3.00 |
| Spiced apple tea | Tea | 2.50 |

That adds **three bottles** to the shelf, and nothing that needs a fridge or another step at the machine.`,
            200,
          ),
        ],
      ],
    },
    // For one that you stop. The two below win over it.
    { trigger: whenTold(''), calls: [[say('A sub-agent has ended. Its card shows how far it got.')]] },
    {
      trigger: whenTold('Flat white leads'),
      calls: [[say('The analyst is back: **flat white** is over half of all cups, so the menu should lead with it.')]],
    },
    {
      trigger: whenTold('three bottles'),
      calls: [[say('The menu is ready: **maple flat white**, **orange espresso** and **spiced apple tea**.')]],
    },
    // The Gateway asks once more when the last one has ended, and both results have been told by then.
    { trigger: /Every subagent spawned from this session has now settled/, calls: [[{ text: 'NO_REPLY' }]] },
  ],
};
