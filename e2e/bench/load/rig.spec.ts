import { expect, test } from '@playwright/test';
import { streamAtOnce } from './loads.ts';
import { CLAW, Rig } from './rig.ts';

// Also keeps the benchmark's stand-ins in step with the server.
test('replies that stream at once each reach their own reader whole', async () => {
  await using rig = await Rig.start(CLAW);
  const { delays } = await streamAtOnce(rig, 20, 0.5);
  expect(delays).not.toEqual([]);
  expect(rig.complaints).toEqual([]);
});
