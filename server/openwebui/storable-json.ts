/** Half a surrogate pair is valid JSON, but Open WebUI cannot store it. */
export const storableJson = (value: object): string =>
  JSON.stringify(value, (_key, field: unknown) => (typeof field === 'string' ? field.toWellFormed() : field));
