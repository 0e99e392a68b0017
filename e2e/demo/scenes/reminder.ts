import { type Scene, say } from '../scene.ts';

const SECONDS = 15;
const message = 'The time is up: tell the user to take the croissants out.';

const schedule = {
  kind: 'at',
  // Read each time the model makes the call.
  get at(): string {
    return new Date(Date.now() + SECONDS * 1000).toISOString();
  },
};
const job = { name: 'Croissants', schedule, sessionTarget: 'current', payload: { kind: 'agentTurn', message } };

export const reminder: Scene = {
  title: ['Set a reminder', 'that arrives as a reply'],
  prompt: `Remind me in ${SECONDS} seconds to take the croissants out.`,
  calls: [
    [{ tools: [{ name: 'automations', args: { action: 'add', job } }] }],
    [
      say(`I will. Until then, the claw beside **+** lists it under Background.

*This demo's model is scripted. The reminder is a real automation, and arrives even if you close this tab.*`),
    ],
  ],
  sequels: [{ trigger: new RegExp(RegExp.escape(message)), calls: [[say('⏰ Time to take the croissants out.')]] }],
};
