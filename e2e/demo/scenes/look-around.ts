import { run, type Scene, say } from '../scene.ts';

const takings = `awk -F, 'NR > 1 { t[$2] += $3 * $4 } END { for (d in t) printf "%s: %.2f\\n", d, t[d] }' sales.csv | sort`;

export const lookAround: Scene = {
  title: ['Look around the workspace', 'and find the best-selling drink'],
  prompt: 'Look around the workspace and tell me which drink earns the most.',
  calls: [
    [say("I'll see what is here first."), run('ls')],
    [
      say('There is a README and a sales file. Let me read both.'),
      {
        tools: [
          { name: 'read', args: { path: 'README.md' } },
          { name: 'read', args: { path: 'sales.csv' } },
        ],
      },
    ],
    [say("These are a coffee cart's weekend sales. Adding them up:"), run(takings)],
    [
      say(`**Flat white** earns the most, 63% of the weekend's 745.00.

| Drink | Cups | Takings |
|---|--:|--:|
| Flat white | 135 | 472.50 |
| Espresso | 77 | 192.50 |
| Tea | 40 | 80.00 |

*This demo's model is scripted. The agent and its tools are real: open a card to see what ran.*`),
    ],
  ],
};
