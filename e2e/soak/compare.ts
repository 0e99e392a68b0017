import type { SavedMessage } from '../support/owui.ts';

export type TranscriptRow = {
  role: string;
  content: string | { type: string; text?: string; name?: string }[];
  provenance?: { sourceTool?: string };
};

export const RECOVERED = 'Recovered.';

export type Counts = { replies: number; lost: number; doubled: number; outOfOrder: number; unfinished: number };

/** What each prompt got, as texts and tool names. Written apart from the server's parser, which it is there to check. */
function transcriptReplies(rows: TranscriptRow[]): string[][] {
  const replies: string[][] = [];
  for (const { role, content, provenance } of rows) {
    if (typeof content === 'string') {
      if (provenance?.sourceTool !== 'main_session_restart_recovery') replies.push([]);
    } else if (role === 'assistant') {
      replies.at(-1)?.push(...content.flatMap((block) => block.name ?? (block.text?.trim() || [])));
    }
  }
  return replies;
}

function chatReply({ output = [] }: SavedMessage): string[] {
  return output.flatMap((item) => {
    if (item.type === 'function_call') return String(item.name).replace(' ❌', '');
    return item.type === 'message' ? (item.content as { text: string }[]).map((block) => block.text).join('') : [];
  });
}

/**
 * A Gateway that dies just after a run's last row still recovers it. That reply is finished, so the chat gets another,
 * at its end: after any message that was sent while the Gateway was down.
 */
function withRecoveriesJoined(branch: SavedMessage[], expected: string[]): string[][] {
  const joined: string[][] = [];
  for (const [index, message] of branch.entries()) {
    if (message.role !== 'assistant') continue;
    const reply = chatReply(message);
    const unasked = reply.join() === RECOVERED && branch[index - 1]?.role === 'assistant';
    const recovered = unasked && joined.findLast((run) => expected.includes(JSON.stringify([...run, RECOVERED])));
    if (recovered) recovered.push(RECOVERED);
    else joined.push(reply);
  }
  return joined;
}

/** `all` counts the chat's messages on every branch, and `prompts` the messages and automation runs that were asked for. */
export function compare(rows: TranscriptRow[], branch: SavedMessage[], all: number, prompts: number): Counts {
  const replies = branch.filter((message) => message.role === 'assistant');
  const expected = transcriptReplies(rows).map((reply) => JSON.stringify(reply));
  const shown = withRecoveriesJoined(branch, expected).map((reply) => JSON.stringify(reply));
  const surplus = (some: string[], others: string[]): string[] => {
    const left = [...others];
    return some.filter((reply) => !left.includes(reply) || left.splice(left.indexOf(reply), 1).length === 0);
  };
  const [lost, doubled] = [surplus(expected, shown), surplus(shown, expected)];
  for (const reply of lost) console.log(`Only in the transcript: ${reply}`);
  for (const reply of doubled) console.log(`Only in the chat: ${reply}`);
  const shared = surplus(shown, doubled);
  return {
    replies: replies.length,
    lost: lost.length + Math.max(0, prompts - expected.length),
    doubled: doubled.length + Math.max(0, expected.length - prompts),
    outOfOrder: surplus(expected, lost).filter((reply, index) => reply !== shared[index]).length + all - branch.length,
    unfinished: replies.filter((reply) => !reply.done || reply.error).length,
  };
}
