import { run, type Scene, say } from '../scene.ts';

export const approval: Scene = {
  title: ['Back up the sales', 'once you approve the command'],
  // OpenClaw's directive for one message. The Guarded mode does the same for a chat, but only after its first message.
  prompt: 'Back up the sales file, but ask me first. /exec ask=always',
  calls: [
    [say('This needs one command.'), run('cp -v sales.csv sales-backup.csv')],
    [
      say(`The card above shows what came of it. To be asked throughout a chat, press the claw beside **+** and set Permissions to Guarded.

*This demo's model is scripted, so it says this whatever you decide. The command runs only if you allow it.*`),
    ],
  ],
};
