import { expect } from '@playwright/test';

type Finished = { exitCode: number | null; output: string };

/** Doctor found these faults and no other, each with a remedy that has this text. */
export function expectFaults({ exitCode, output }: Finished, faults: Record<string, string>): void {
  const found = [...output.matchAll(/^FAULT (.*)((?:\n {6}.*)*)/gm)].map(([, title, remedy]) => [title, remedy]);
  expect(found, output).toEqual(Object.entries(faults).map(([title, text]) => [title, expect.stringContaining(text)]));
  expect(exitCode).toBe(found.length > 0 ? 1 : 0);
}
