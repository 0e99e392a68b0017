import { setTimeout as delay } from 'node:timers/promises';
import type { Rig } from './rig.ts';

/** The Gateway merges a run's tokens into one frame this often. */
const FRAME_MS = 75;
/** As if the server got a turn every three seconds. */
const TURNS_PER_TICK = 10;
const CARD_CHARACTERS = 5000;

/** Markdown as a model writes it, in pieces of about five tokens. Its dash makes V8 keep two bytes a character. */
const DELTAS = [
  'The **first step** is',
  ' to read the file –',
  ' all of it, once.',
  '\n\n- Check each `row`',
  '\n- Then add them up.',
  '\n\n```sh\nwc -l sales.csv',
  '\n```\n\nThat is all.',
  '\n\nNext, the second part.',
];
const deltaAt = (index: number): string => (index % DELTAS.length || !index ? '' : ' ') + DELTAS[index % DELTAS.length];

const textOf = (length: number): string => {
  const round = `${DELTAS.join('')} `;
  return round.repeat(Math.ceil(length / round.length)).trimEnd();
};

/** Replies that all stream at the Gateway's pace, evenly out of step. Resolves to the delay of every delta. */
export async function streamAtOnce(
  rig: Rig,
  replies: number,
  seconds: number,
): Promise<{ delays: number[]; residentMb: number }> {
  const open = await Promise.all(Array.from({ length: replies }, () => rig.turn()));
  await Promise.all(open.map((reply) => reply.say(deltaAt(0))));
  const delays: Promise<number>[] = [];
  const began = performance.now();
  for (let now = 0; now < seconds * 1000; now = performance.now() - began) {
    for (let sent = delays.length; sent < (now / FRAME_MS) * replies; sent += 1)
      delays.push(open[sent % replies]?.say(deltaAt(1 + Math.floor(sent / replies))) as Promise<number>);
    await delay(1);
  }
  const measured = await Promise.all(delays);
  const streaming = await rig.usage();
  await Promise.all(open.map((reply) => reply.end()));
  return { delays: measured, residentMb: Math.max(streaming.residentMb, (await rig.usage()).residentMb) };
}

/** The process's CPU milliseconds for each delta of a reply that has this much text, after `cards` tool calls. */
export async function cpuPerDelta(rig: Rig, length: number, deltas: number, cards = 0): Promise<number> {
  const reply = await rig.turn();
  for (let card = 0; card < cards; card += 1) reply.call(textOf(CARD_CHARACTERS));
  await reply.say(textOf(length));
  const before = await rig.usage();
  for (let index = 0; index < deltas; index += 1) await reply.say(deltaAt(DELTAS.length + index));
  const after = await rig.usage();
  await reply.end();
  return (after.cpuMs - before.cpuMs) / deltas;
}

/** The process's CPU milliseconds for each of these turns, a few at a time. Each adds a chat to the store. */
export async function cpuPerTurn(rig: Rig, turns: number): Promise<number> {
  const turn = async (): Promise<void> => {
    const reply = await rig.turn();
    for (const delta of DELTAS.slice(0, 3)) await reply.say(delta);
    await reply.end();
  };
  const before = await rig.usage();
  for (let done = 0; done < turns; done += TURNS_PER_TICK) {
    await Promise.all(Array.from({ length: TURNS_PER_TICK }, turn));
    rig.gateway.tick();
  }
  return ((await rig.usage()).cpuMs - before.cpuMs) / turns;
}
