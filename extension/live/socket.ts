import { signal } from '@preact/signals';
import ReconnectingSocket from 'partysocket/ws';
import type { Action, PageMessage, ServerMessage, Topic } from '../../server/routes/live-messages.ts';
import { guarded } from '../host/guarded.ts';
import { onReconnect } from '../host/reconnect.ts';

type Listener = (message: ServerMessage) => void;

export const NOT_CONNECTED = 'The Claw server is not connected. Check that claw-webui is running.';
const CLOSE_SIGNED_OUT = 4401;
const PING_WITHIN_MS = 5000;

/** `lost` only once an attempt has failed, so that a page that is still loading shows no warning. */
export const connection = signal<'opening' | 'open' | 'lost'>('opening');

const watches = new Map<number, { topic: Topic; listener: Listener }>();
const actions = new Map<number, Listener>();
let socket: ReconnectingSocket | undefined;
let lastId = 0;

function send(message: PageMessage): boolean {
  const open = socket?.readyState === WebSocket.OPEN;
  if (open) socket?.send(JSON.stringify(message));
  return open;
}

/** Lasts through reconnects, until the returned function is called. */
export function watch(topic: Topic, listener: Listener): () => void {
  const id = ++lastId;
  watches.set(id, { topic, listener });
  send({ type: 'watch', id, topic });
  return () => {
    watches.delete(id);
    send({ type: 'unwatch', id });
  };
}

/** Never queued and never repeated: it either goes out now, or fails. */
export function act(action: Action): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    if (!send({ type: 'act', id, action })) throw new Error(NOT_CONNECTED);
    actions.set(id, (answer) => {
      actions.delete(id);
      if (answer.type === 'done') resolve(answer.result);
      else if (answer.type !== 'view') reject(new Error(answer.text));
    });
  });
}

function onMessage({ data }: MessageEvent): void {
  const message = JSON.parse(data) as ServerMessage;
  // Open WebUI accepts the socket before it has reached our server, so only an answer proves the link.
  connection.value = 'open';
  (watches.get(message.id)?.listener ?? actions.get(message.id))?.(message);
}

function onClose({ code }: { code: number }): void {
  connection.value = 'lost';
  const text = 'The connection was lost before the answer came. It may still have been done.';
  for (const [id, listener] of actions) listener({ type: 'problem', id, text });
  if (code !== CLOSE_SIGNED_OUT) return;
  for (const [id, { listener }] of watches) listener({ type: 'refused', id, text: 'You are signed out.' });
}

/** After a sleep the socket can look open for minutes, with nobody at its other end. */
function checkAlive(): void {
  if (document.hidden || socket?.readyState !== WebSocket.OPEN) return;
  const giveUp = setTimeout(() => socket?.reconnect(), PING_WITHIN_MS);
  const answered = (): void => clearTimeout(giveUp);
  act({ name: 'ping' }).then(answered, answered);
}

/** Stays connected until the returned function is called. */
export function connect(token: string): () => void {
  const address = `${location.origin.replace(/^http/, 'ws')}/ws/claw`;
  const opened = new ReconnectingSocket(address, [], { minReconnectionDelay: 300, maxReconnectionDelay: 3000 });
  const lifetime = new AbortController();
  const { signal } = lifetime;
  socket = opened;
  connection.value = 'opening';
  opened.onopen = () => {
    opened.send(token);
    for (const [id, { topic }] of watches) send({ type: 'watch', id, topic });
  };
  opened.onmessage = guarded(onMessage);
  opened.onclose = guarded(onClose);
  document.addEventListener('visibilitychange', checkAlive, { signal });
  addEventListener('online', checkAlive, { signal });
  onReconnect(signal, checkAlive);
  return () => {
    lifetime.abort();
    opened.close();
    opened.onclose = null;
  };
}
