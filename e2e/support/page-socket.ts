import { on, once } from 'node:events';
import { WebSocket } from 'ws';
import type { Action, ServerMessage, Topic } from '../../server/routes/live-messages.ts';

/** The page's socket, without the page. */
export async function pageSocket(url: string, token: string) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws/claw`, { perMessageDeflate: false });
  const closed = once(socket, 'close').then(([code]) => code);
  await once(socket, 'open');
  socket.setMaxListeners(0).send(token);
  let lastId = 0;
  async function ask(request: object): Promise<ServerMessage | undefined> {
    const id = ++lastId;
    const answers = on(socket, 'message', { close: ['close'] });
    socket.send(JSON.stringify({ ...request, id }));
    for await (const [data] of answers) {
      const answer: ServerMessage = JSON.parse(data);
      if (answer.id !== id) continue;
      socket.send(JSON.stringify({ type: 'unwatch', id }));
      return answer;
    }
    return undefined;
  }
  const answerTo = async (name: string, request: object) => `${name}: ${(await ask(request))?.type}`;
  return {
    socket,
    closed,
    ask,
    watch: (topics: Topic[]) => Promise.all(topics.map((topic) => answerTo(topic.name, { type: 'watch', topic }))),
    act: (actions: Action[]) => Promise.all(actions.map((action) => answerTo(action.name, { type: 'act', action }))),
    [Symbol.dispose]: () => socket.close(),
  };
}
