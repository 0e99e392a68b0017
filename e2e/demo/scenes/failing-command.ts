import { run, type Scene, say } from '../scene.ts';

export const failingCommand: Scene = {
  title: ['Run the sales report', 'and work out why it fails'],
  prompt: 'Run the sales report. If it fails, find out why.',
  calls: [
    [say('Running it now.'), run('sh report.sh')],
    [
      say('It cannot open `data/sales.csv`. Let me see where that path comes from.'),
      { tools: [{ name: 'read', args: { path: 'report.sh' } }] },
    ],
    [
      say('That is only its default, and the file is beside the script. Trying again with the right path.'),
      run('sh report.sh sales.csv'),
    ],
    [
      say(`The report works now: **252 cups sold**. To fix it for good, change the default in \`report.sh\` to \`sales.csv\`.

*This demo's model is scripted. The commands really ran, and the first one really failed.*`),
    ],
  ],
};
