import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../../../bin/launcher/paths.js';

/** What differs between two replays. Each is ready to stand inside a JSON string. */
export type Fields = {
  sessionKey: string;
  runId: string;
  text: string;
  delta: string;
  chatText: string;
  callId: string;
};

/** An event frame without its closing brace, which follows the connection's `seq`. */
export type Frame = (fields: Fields) => string;

type Recorded = { event: string; payload: { stream?: string; session?: object } };

const ANSWER = 'Hello from the scripted model, one word at a time.';

const read = (name: string): Recorded[] =>
  readFileSync(join(root, `server/gateway/recordings/${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Cut up once, so that a replay costs the benchmark's own process little. */
function frameOf(frame: Recorded): Frame {
  const pieces = JSON.stringify({ type: 'event', ...frame })
    .slice(0, -1)
    .replace(/agent:main:owui-[\w-]+/g, '§sessionKey§')
    .replace(/run-[\da-f]{8}/g, '§runId§')
    .replace(/(?<="(?:id|messageId)":")[\da-f-]{28}/g, '§runId§')
    .replace(/(?<="toolCallId":")[^"]*/, '§callId§')
    .replace(/(?<="itemId":")[^"]*/, '§runId§:§callId§')
    .replace('one\\ntwo"', '§delta§"')
    .replace(/\b17\d{11}\b/g, '§now§')
    .replace(/(?<="(?:delta|deltaText)":")[^"]*/, '§delta§')
    .replace(/(?<="text":")Hello"/, frame.event === 'chat' ? '§chatText§"' : '§text§"')
    .replaceAll(ANSWER, frame.event === 'chat' ? '§chatText§' : '§text§')
    .split('§');
  return (fields) => {
    const values: Record<string, string> = { ...fields, now: String(Date.now()) };
    return pieces.map((piece, index) => (index % 2 ? values[piece] : piece)).join('');
  };
}

const recorded = read('plain');
const isText = ({ payload }: Recorded): boolean => payload.stream === 'assistant';
const toolFrames = read('tools').filter(({ payload }) => payload.stream === 'tool');
const [first, last] = [recorded.findIndex(isText), recorded.findLastIndex(isText)];

/** One turn of the real Gateway 2026.9.6, with its whole session rows. It sends each delta in two frames. */
export const recordedRun = {
  opening: recorded.slice(0, first).map(frameOf),
  delta: recorded.slice(first, first + 2).map(frameOf),
  /** From another recording: a command's start, two updates and its result. */
  call: toolFrames.slice(0, 4).map(frameOf),
  closing: recorded.slice(last + 1).map(frameOf),
  idleSession: recorded.findLast(({ payload }) => payload.session)?.payload.session,
};
