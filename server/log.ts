import type { Logger } from 'pino';

export type Log = Pick<Logger, 'debug' | 'info' | 'warn' | 'error'>;

export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
