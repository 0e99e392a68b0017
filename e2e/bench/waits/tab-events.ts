import { on, once } from 'node:events';
import { WebSocket } from 'ws';

export type TabEvent = { chat_id: string; message_id: string; data: { type: string; data?: Record<string, unknown> } };

/** What Open WebUI pushes to a user's tabs over Socket.IO, without a tab. */
export async function tabEvents(url: string, token: string) {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws/socket.io/?EIO=4&transport=websocket`);
  socket.setMaxListeners(0).on('message', (data) => {
    const packet = String(data);
    if (packet.startsWith('0')) socket.send(`40${JSON.stringify({ token })}`);
    else if (packet === '2') socket.send('3');
    else if (packet.startsWith('40')) socket.emit('joined');
    else if (packet.startsWith('42["events"')) socket.emit('event', JSON.parse(packet.slice(2))[1]);
  });
  await once(socket, 'joined');
  return {
    /** Listens from this call on. */
    async until(isWanted: (event: TabEvent) => boolean): Promise<TabEvent> {
      for await (const [event] of on(socket, 'event', { close: ['close'] })) if (isWanted(event)) return event;
      throw new Error('Open WebUI closed the socket');
    },
    close: () => socket.close(),
  };
}

export const says = (words: string) => (event: TabEvent) => JSON.stringify(event.data).includes(words);

export const isDone = ({ data }: TabEvent): boolean => data.type === 'chat:completion' && data.data?.done === true;
