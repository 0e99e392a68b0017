import { once } from 'node:events';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { zValidator } from '@hono/zod-validator';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import { replyIdOf } from '../chats/admission.ts';
import type { Chats } from '../chats/chats.ts';
import type { ChatContext } from '../chats/context.ts';
import type { LiveReply } from '../chats/live-reply.ts';
import { read } from '../chats/reader.ts';
import { TurnRefusal } from '../chats/turn.ts';
import { completionEncoder } from '../openwebui/completion-encoder.ts';
import { isChannel } from '../openwebui/names.ts';
import { dataLine, type Encoder, errorLine, streamEncoder } from '../openwebui/stream-encoder.ts';
import { MERGE_RESPONSES_TASK, turnRequestSchema } from '../openwebui/turn-request.ts';
import { fold, foldAll } from '../reply/fold.ts';
import { note } from '../reply/notes.ts';
import { emptyReply } from '../reply/reply.ts';

/** Tells the Pipe that the stream is whole, and not cut. */
const END = ': end\n\n';
const KEEP_ALIVE = ':\n\n';
const STREAM_HEADERS = { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache', 'X-Accel-Buffering': 'no' };

/** The two ways in which Open WebUI reads a reply: the Pipe's turn, and a reader that the host function attached. */
export function replyRoutes(context: ChatContext, chats: Pick<Chats, 'submit' | 'find'>): Hono {
  return new Hono()
    .post('/turns', zValidator('json', turnRequestSchema), async (c) => {
      const request = c.req.valid('json');
      const { task, resumed } = request;
      // A resumed request repeats the valves of its first attempt.
      if (!resumed) context.valves.apply(request.valves);
      const inChat = request.chat_id && request.message_id && !task;
      const completion = completionEncoder(request.picked_model ?? request.model, request.stream);

      // Titles, tags and follow-ups are Open WebUI's own chores, and the agent is not to hear of them.
      if (task && task !== MERGE_RESPONSES_TASK)
        return whole(c, completion.next(fold(emptyReply, { type: 'end', outcome: 'done' })));
      // Open WebUI has tried to run a call of the agent's itself, and is asking what comes next.
      if (inChat && request.newest.role === 'tool' && !request.assistant_message_id) return whole(c, []);
      if (resumed && !(inChat && chats.find(replyIdOf(request))))
        return whole(c, [errorLine('The connection to the Claw server broke. Send the request again.')]);
      if (isChannel(request.chat_id ?? '')) return whole(c, notInChannels());

      const live = await chats
        .submit(request)
        .catch((error: unknown) => (error instanceof TurnRefusal ? error : Promise.reject(error)));
      if (live instanceof TurnRefusal) return whole(c, [errorLine(live.message)]);
      const continuing = request.assistant_message_id !== undefined;
      return follow(
        c,
        live,
        inChat ? streamEncoder({ scope: live.saved.id, resumed, earlier: [], continuing }) : completion,
      );
    })
    .post('/replies/:id', zValidator('json', z.object({ resumed: z.boolean() })), (c) => {
      const live = chats.find(c.req.param('id'));
      if (!live) return whole(c, []);
      const { id: scope, earlier = [] } = live.saved;
      // Tabs may still show what an earlier reader sent.
      const resumed = c.req.valid('json').resumed || live.saved.origin === 'user' || live.saved.message === 'placed';
      return follow(c, live, streamEncoder({ scope, resumed, earlier, continuing: false }));
    });
}

/** A note, because a channel shows an error as a Python dictionary. */
function notInChannels(): object[] {
  const said = note('channel', 'OpenClaw does not answer in channels. Ask it in a chat.');
  const encoder = streamEncoder({ scope: 'channel', resumed: false, earlier: [], continuing: false });
  return encoder.next(foldAll(emptyReply, [said, { type: 'end', outcome: 'done' }]));
}

function whole(c: Context, lines: object[]): Response {
  return c.body(lines.map(dataLine).join('') + END, 200, STREAM_HEADERS);
}

/** Writes to Node's own response: Hono's stream would take each delta through three web streams first. */
async function follow(c: Context, live: LiveReply, encoder: Encoder): Promise<Response> {
  const { outgoing }: HttpBindings = c.env;
  const gone = new AbortController();
  // This ends the reader only. The run goes on until it ends or someone stops it.
  if (outgoing.closed) gone.abort();
  outgoing.once('close', () => gone.abort());
  outgoing.writeHead(200, STREAM_HEADERS).flushHeaders();
  const write = async (lines: object[]): Promise<void> => {
    const hasRoom = outgoing.write(lines.map(dataLine).join('') || KEEP_ALIVE);
    if (!hasRoom) await once(outgoing, 'drain', gone).catch(() => gone.abort());
  };
  try {
    if (await read(live, encoder, write, gone.signal)) outgoing.write(END);
  } finally {
    outgoing.end();
  }
  return RESPONSE_ALREADY_SENT;
}
