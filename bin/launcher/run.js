import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

/** A program ended badly, and has already said why on the terminal. */
export class ExitError extends Error {
  /**
   * @param {string} command
   * @param {number} exitCode
   */
  constructor(command, exitCode) {
    super(`${command} ended with exit code ${exitCode}.`);
    this.exitCode = exitCode;
  }
}

/**
 * Runs a program on this terminal and passes our signals on to it.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<void>}
 */
export async function run(command, args, options) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const forward = (/** @type {NodeJS.Signals} */ signal) => child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  try {
    const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, 'exit'));
    if (code !== 0) throw new ExitError(command, code ?? 128 + constants.signals[signal]);
  } finally {
    for (const signal of signals) process.off(signal, forward);
  }
}
