import { run, type Scene, say } from '../scene.ts';

// The Gateway saves attachments beside the workspace.
const newest = '"$(ls -t ../media/inbound/*.csv | head -1)"';

export const spreadsheet: Scene = {
  title: ['Chart my spreadsheet', 'from a CSV file that you attach'],
  prompt: 'Chart a spreadsheet for me.',
  calls: [
    [
      say(`Attach a CSV file with **+** below, and send it. If you have none at hand, download this one.
MEDIA:sales.csv`),
    ],
  ],
  sequels: [
    {
      trigger: /<file name="[^"]*\.csv"/i,
      calls: [
        [say('Let me look at its first rows.'), run(`head -5 ${newest}`)],
        [say('Now the chart.'), run(`awk -f chart.awk ${newest} > chart.svg`)],
        [
          say(`Here it is.

*This demo's model is scripted. The chart was drawn just now, from the file that you attached.*
MEDIA:chart.svg`),
        ],
      ],
    },
  ],
};
