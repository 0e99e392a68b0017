import { z } from 'zod';

/** A host writes "nothing" as null or leaves it out, and a field that changes shape must not spoil the others. */
export const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | undefined> =>
  schema.optional().catch(undefined);

export const maybeText = lenient(z.string());
export const maybeNumber = lenient(z.number());
export const maybeFlag = lenient(z.boolean());
