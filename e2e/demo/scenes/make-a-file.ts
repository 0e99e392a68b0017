import { type Scene, say } from '../scene.ts';

const table = `awk -F, 'NR > 1 { c[$2] += $3 } END { for (d in c) print d "," c[d] }' sales.csv | sort > cups.csv; cat cups.csv`;

const chart = `awk -F, '
BEGIN { print "<svg xmlns=\\"http://www.w3.org/2000/svg\\" width=\\"480\\" height=\\"130\\" font-family=\\"sans-serif\\">"
        print "<rect width=\\"480\\" height=\\"130\\" fill=\\"white\\"/>" }
      { y = NR * 36; w = $2 * 2.4
        printf "<text x=\\"12\\" y=\\"%d\\">%s</text><text x=\\"%d\\" y=\\"%d\\">%d</text>", y, $1, w + 108, y, $2
        printf "<rect x=\\"100\\" y=\\"%d\\" width=\\"%d\\" height=\\"24\\" fill=\\"#d9432f\\"/>\\n", y - 18, w }
END   { print "</svg>" }' cups.csv > cups.svg`;

export const makeAFile: Scene = {
  title: ['Chart the cups sold', 'and send me the numbers as a file'],
  prompt: 'Chart the cups sold of each drink, and send me the numbers as a file.',
  calls: [
    [say('First the numbers.'), { tools: [{ name: 'exec', args: { command: table } }] }],
    [say('Now the chart.'), { tools: [{ name: 'exec', args: { command: chart } }] }],
    [say('Flat white leads with 135 cups. Here are the chart and the table.\nMEDIA:cups.svg\nMEDIA:cups.csv')],
  ],
};
