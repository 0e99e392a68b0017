import { type Script, type Step, triggerOf } from '../stack/model/script.ts';
import { say } from './scene.ts';
import { scenes } from './scenes/index.ts';

const noScene = `This demo's model is scripted, so it cannot answer that. It knows these prompts:

${scenes.map(({ prompt }) => `- ${prompt}`).join('\n')}

To chat freely, start the demo with \`CLAW_DEMO_PROVIDER="<base URL> <model> <API key>"\` for any OpenAI-compatible provider.`;

function script(only: Script['only'], trigger: string | RegExp, calls: Step[][]): Script {
  return { id: `${only} ${trigger}`, only, trigger: triggerOf(trigger), calls };
}

/** A later script wins over an earlier one, so those that match anything come first. */
export const demoScripts: Script[] = [
  script('turns', /./, [[say(noScene)]]),
  script('tasks', /./, [[{ text: 'Scripted demo' }]]),
  ...scenes.flatMap(({ title, prompt, trigger = prompt, calls }) => [
    script('turns', trigger, calls),
    script('tasks', trigger, [[{ text: title[0] }]]),
  ]),
  // A sequel can quote the chat, and with it any scene's prompt.
  ...scenes.flatMap(({ sequels = [] }) => sequels.map(({ trigger, calls }) => script('turns', trigger, calls))),
];
