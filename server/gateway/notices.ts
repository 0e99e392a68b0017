// Frames that are about the Gateway as a whole.

import { z } from 'zod';

const tickSchema = z.object({ ts: z.number() });

/** Comes about twice a minute. */
export const isTick = (event: string): boolean => event === 'tick';

/** On the Gateway's clock. */
export const timeOfTick = (payload: unknown): number | undefined => tickSchema.safeParse(payload).data?.ts;

export const isFarewell = (event: string): boolean => event === 'shutdown';

export const changesCommands = (event: string): boolean => event === 'chat.metadata.changed';

export const changesModels = (event: string): boolean => changesCommands(event) || event === 'models.snapshot';
