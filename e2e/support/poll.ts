import { expect } from '@playwright/test';

type Options = { message?: string; timeout?: number };

/** `expect.poll`, which left to itself slows to one look a second. */
export const poll = <Value>(read: () => Value | Promise<Value>, options: Options = {}) =>
  expect.poll(read, { intervals: [50, 100], ...options });
