// `npm run soak`: many turns under random faults on the real stack, then every chat against the Gateway's transcript.
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from '../support/index.ts';
import { ChatDriver, type Soak } from './chat-driver.ts';
import { RECOVERED } from './compare.ts';
import { FAULTS } from './faults.ts';

const CHATS = 10;
const TURNS_PER_CHAT = 30;
const seed = Number(process.env.SOAK_SEED ?? 1);

const sample = <Value>(arbitrary: fc.Arbitrary<Value>, numRuns: number) =>
  fc.sample(fc.noBias(arbitrary), { seed, numRuns });

test('no reply is lost, doubled, out of order or left unfinished', async ({ stack, owui, model, gateway }) => {
  await model.script([[{ text: RECOVERED }]], { trigger: 'interrupted by a gateway restart' });
  await model.script([[{ text: 'Resumed.' }]], { trigger: 'A restart ended your last turn' });
  let lastInLine: Promise<unknown> = Promise.resolve();
  const inLine = <Result>(work: () => Promise<Result>) => {
    const result = lastInLine.then(work);
    lastInLine = result.catch(() => {});
    return result;
  };
  const soak: Soak = {
    owui,
    model,
    gateway,
    whileHealthy: inLine,
    askedAgain: 0,
    automationsRunning: 0,
    leadersUnheard: 0,
  };
  const drivers = Array.from({ length: CHATS }, () => new ChatDriver(soak));
  for (const driver of drivers) await driver.open();

  const [faults = []] = await sample(fc.shuffledSubarray(FAULTS, { minLength: FAULTS.length }), 1);
  const outages = await sample(fc.integer({ min: 0, max: 2500 }), faults.length);
  const moves = await sample(fc.constantFrom(1, 1, 1, 1, 1, 1, 1, 2, 2, 'remind'), CHATS * TURNS_PER_CHAT * 2);
  const turnsPerFault = (CHATS * TURNS_PER_CHAT * 0.9) / faults.length;
  const started = Date.now();
  let turns = 0;

  const chatting = drivers.map(async (driver) => {
    for (let sent = 0; sent < TURNS_PER_CHAT; ) {
      const move = moves.pop() ?? 1;
      if (typeof move === 'number') {
        await driver.send(move);
        sent += move;
        turns += move;
      } else if (sent > 0) await driver.remind();
    }
  });
  const breaking = async () => {
    for (const [index, fault] of faults.entries()) {
      await expect.poll(() => turns, { timeout: 180_000, intervals: [100] }).toBeGreaterThan(index * turnsPerFault);
      console.log(`After ${turns} turns: ${fault.name}`);
      await inLine(async () => {
        // The Gateway does not recover an automation's run, so its transcript would have nothing to compare with.
        if (fault.name.includes('SIGKILL of gateway')) await expect.poll(() => soak.automationsRunning).toBe(0);
        // Asking again for a message that has another behind it starts a branch, which the transcript does not show.
        if (fault.name.includes('of owui')) await expect.poll(() => soak.leadersUnheard, { timeout: 60_000 }).toBe(0);
        await fault.cause(stack, () => sleep(outages[index]));
      });
    }
  };
  await Promise.all([breaking(), ...chatting]);

  const totals = { replies: 0, lost: 0, doubled: 0, outOfOrder: 0, unfinished: 0 };
  for (const driver of drivers) {
    const counts = await driver.check();
    for (const name of Object.keys(totals) as (keyof typeof totals)[]) totals[name] += counts[name];
  }
  console.log({
    seed,
    turns,
    faults: faults.length,
    askedAgain: soak.askedAgain,
    seconds: Math.round((Date.now() - started) / 1000),
    ...totals,
  });
  expect(totals).toMatchObject({ lost: 0, doubled: 0, outOfOrder: 0, unfinished: 0 });
});
