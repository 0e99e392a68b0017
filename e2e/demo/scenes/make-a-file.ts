import { run, type Scene, say } from '../scene.ts';

const table = `awk -F, 'NR > 1 { c[$2] += $3 } END { print "drink,cups"; for (d in c) print d "," c[d] }' sales.csv | tee cups.csv`;

export const makeAFile: Scene = {
  title: ['Chart the cups sold', 'and send me the numbers as a file'],
  prompt: 'Chart the cups sold of each drink, and send me the numbers as a file.',
  calls: [
    [say('First the numbers.'), run(table)],
    [say('Now the chart.'), run('awk -f chart.awk cups.csv > cups.svg')],
    [say('Flat white leads with 135 cups. Here are the chart and the table.\nMEDIA:cups.svg\nMEDIA:cups.csv')],
  ],
};
