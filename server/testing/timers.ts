/** Takes the place of `node:timers/promises`, which Vitest's fake clock does not reach by itself. */
export const setTimeout = (ms: number): Promise<void> => new Promise((resolve) => globalThis.setTimeout(resolve, ms));
