import { type Scene, say } from '../scene.ts';

export const trueEdit: Scene = {
  title: ['Tell me something', 'then edit it, and see what I know'],
  prompt: 'Our cart stands at the station.',
  trigger: /Our cart stands/i,
  calls: [
    [
      say('Noted. Let me read my session back.'),
      { tools: [{ name: 'sessions_history', args: { sessionKey: 'current' } }] },
    ],
    [
      say(`Open the card: it holds this conversation as I know it.

To move the cart, point at or tap your message, press **Edit**, change the place and press **Send**. The card in the new reply has \
only the place that you see.

*This demo's model is scripted. The card is read from the agent's real session.*`),
    ],
  ],
};
